//! The table that takes the engines from an address to a byte in one addition.

use std::ops::Range;

const PAGES: usize = 256;

/// Room for all of any model's memory. It is a power of two, so a mask keeps an index in bounds.
pub(crate) const INDICES: usize = 0x8_0000;

/// In an entry: memory is there, but only a bus that keeps time may touch it.
const GUARDED: u32 = 1 << 30;
/// In an entry: no memory answers.
const ABSENT: u32 = 1 << 31;

/// For each page, what to add to an address to get its index in [`Memory`](super::Memory). Either
/// flag takes the sum past [`INDICES`], so one comparison finds all that is not plain memory.
#[derive(Clone)]
#[repr(align(16))]
pub(crate) struct PageTable {
    reads: [u32; PAGES],
    writes: [u32; PAGES],
    /// The address at which code that starts in each page needs a fresh look at the table.
    code_ends: [u32; PAGES],
    /// The first page of the same window.
    code_starts: [u8; PAGES],
}

/// A stretch of memory through which code can run without another look at the table.
#[derive(Clone, Copy, Default)]
pub(crate) struct CodeWindow {
    /// What to add to the program counter to get its index.
    pub offset: usize,
    pub start: usize,
    /// The index from which an instruction, or the opcode after it, might lie outside.
    pub end: usize,
}

#[inline(always)]
fn index(entries: &[u32; PAGES], address: u16) -> usize {
    entries[usize::from(address >> 8)].wrapping_add(address.into()) as usize
}

/// Most areas are whole runs of 16 pages, and a host stores those several at a time.
#[inline(always)]
fn fill(entries: &mut [u32], entry: u32) {
    let (runs, rest) = entries.as_chunks_mut();
    runs.fill([entry; 16]);
    rest.fill(entry);
}

/// For compiled code.
#[cfg(all(feature = "native", target_arch = "x86_64"))]
impl PageTable {
    pub const READS: usize = std::mem::offset_of!(Self, reads);
    pub const WRITES: usize = std::mem::offset_of!(Self, writes);
    pub const CODE_ENDS: usize = std::mem::offset_of!(Self, code_ends);

    /// For 64 KiB of RAM that is never paged, with nothing in one page.
    pub fn flat_but_for(page: usize) -> Self {
        let mut table = Self::new();
        table.map(0..PAGES, Some(0), true);
        table.map(page..page + 1, None, false);
        table
    }
}

impl PageTable {
    pub fn new() -> Self {
        Self {
            reads: [ABSENT; PAGES],
            writes: [ABSENT; PAGES],
            code_ends: [0; PAGES],
            code_starts: [0; PAGES],
        }
    }

    /// Below [`INDICES`] only if a read is no more than a load.
    #[inline(always)]
    pub fn direct_read(&self, address: u16) -> usize {
        index(&self.reads, address)
    }

    /// Below [`INDICES`] only if a write is no more than a store.
    #[inline(always)]
    pub fn direct_write(&self, address: u16) -> usize {
        index(&self.writes, address)
    }

    /// Below [`INDICES`] only if memory answers a read.
    #[inline(always)]
    pub(super) fn read(&self, address: u16) -> usize {
        self.direct_read(address) & !(GUARDED as usize)
    }

    /// Below [`INDICES`] only if RAM takes a write.
    #[inline(always)]
    pub(super) fn write(&self, address: u16) -> usize {
        self.direct_write(address) & !(GUARDED as usize)
    }

    #[inline(always)]
    pub fn guards_write(&self, address: u16) -> bool {
        self.writes[usize::from(address >> 8)] & GUARDED != 0
    }

    /// The window around `pc`. It means nothing unless memory answers there.
    #[inline(always)]
    pub fn code_window(&self, pc: u16) -> CodeWindow {
        let page = usize::from(pc >> 8);
        let offset = self.reads[page] as usize % INDICES;
        CodeWindow {
            offset,
            start: offset + usize::from(self.code_starts[page]) * 256,
            end: offset + self.code_ends[page] as usize,
        }
    }

    /// `offset` is what to add to an address, or `None` if no memory is there.
    #[inline(always)]
    pub(super) fn map(&mut self, pages: Range<usize>, offset: Option<usize>, is_ram: bool) {
        let entry = offset.map_or(ABSENT, |offset| offset as u32);
        fill(&mut self.reads[pages.clone()], entry);
        // From one ROM to another, nothing changes for writes.
        if is_ram || self.writes[pages.start] != ABSENT {
            fill(&mut self.writes[pages], if is_ram { entry } else { ABSENT });
        }
    }

    pub(super) fn guard_reads(&mut self, page: usize) {
        self.reads[page] |= GUARDED;
    }

    /// `pages` has a bit for each, from `first`.
    #[inline]
    pub(super) fn toggle_write_guards(&mut self, first: usize, pages: u128) {
        for (first, mut pages) in [(first, pages as u64), (first + 64, (pages >> 64) as u64)] {
            while pages != 0 {
                self.writes[(first + pages.trailing_zeros() as usize) % PAGES] ^= GUARDED;
                pages &= pages - 1;
            }
        }
    }

    /// Makes the pages one window, or with `runs` false an empty one.
    pub(super) fn set_code_window(&mut self, pages: Range<usize>, runs: bool) {
        const LONGEST_INSTRUCTION: u32 = 3;
        let end = pages.end as u32 * 256 - LONGEST_INSTRUCTION;
        self.code_starts[pages.clone()].fill(pages.start as u8);
        self.code_ends[pages].fill(if runs { end } else { 0 });
    }
}
