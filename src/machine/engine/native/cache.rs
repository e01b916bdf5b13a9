//! The compiled code, and what is known of each byte of memory.
//!
//! A write to a baked byte throws away the fragments that have it, and makes it live for good. So a
//! program that keeps rewriting the same places is soon compiled in a form that expects it.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;

use super::context::{Arrays, Context};
use super::executable::Executable;
use super::fragment::Fragment;
use super::map::Map;
use super::x64;
use crate::cpu::Kind;
use crate::machine::memory::{PageTable, Span};
use crate::machine::run::{Trap, Traps, no_traps};

/// A trap for the interpreter alone: there is compiled code at this address, in some bank.
pub const ENTRY: Trap = Trap::from_bits_retain(0x80);

const PAGE: usize = 256;
/// Zero page and the stack are never compiled, so a write to them needs no test.
pub const FIRST_COMPILED: usize = 2 * PAGE;
/// How many values of a live byte are kept. If it is an opcode, each of them is compiled.
const MOST_VALUES: usize = 4;

/// What must be undone when a fragment is thrown away.
struct Record {
    offset: usize,
    /// All of the addresses below are in this range.
    addresses: Range<usize>,
    entries: Vec<(u16, usize)>,
    instructions: Vec<u16>,
    /// Empty for a ROM.
    baked: Vec<u16>,
}

/// Each `Vec` of numbers has one for each of memory's indices. The system gives them pages only as
/// they are touched.
pub struct Cache {
    executable: Executable,
    /// Whether the code tests the page table for the beam before it writes.
    pub minds_beam: bool,
    /// The address of the compiled code, or zero.
    entries: Vec<usize>,
    /// `&FF` for a baked byte, and what it held when it was compiled.
    baked: Vec<u8>,
    copies: Vec<u8>,
    /// Whether a compiled instruction starts there.
    is_covered: Vec<bool>,
    /// How often the CPU has come there and found no entry.
    visits: Vec<u8>,
    /// The pages that have ever had a baked byte.
    pages: Vec<usize>,
    live: BTreeMap<usize, Vec<u8>>,
    /// By address, for the interpreter: entries, baked bytes and breakpoints.
    traps: Box<Traps>,
    breakpoints: Vec<u16>,
    records: Vec<Record>,
    /// How many times fragments have been thrown away, since this was last cleared.
    pub discards: u32,
}

impl Cache {
    /// For a memory with `count` indices.
    pub fn new(count: usize, minds_beam: bool) -> io::Result<Self> {
        Ok(Self {
            executable: Executable::new(&x64::gate())?,
            minds_beam,
            entries: vec![0; count],
            baked: vec![0; count],
            copies: vec![0; count],
            is_covered: vec![false; count],
            visits: vec![0; count],
            pages: Vec::new(),
            live: BTreeMap::new(),
            traps: no_traps(),
            breakpoints: Vec::new(),
            records: Vec::new(),
            discards: 0,
        })
    }

    pub fn is_full(&self) -> bool {
        self.executable.is_full()
    }

    pub fn traps(&self) -> &Traps {
        &self.traps
    }

    #[inline]
    pub fn has_entry(&self, index: usize) -> bool {
        self.entries[index] != 0
    }

    pub fn is_live(&self, index: usize) -> bool {
        self.live.contains_key(&index)
    }

    pub fn values_seen(&self, index: usize) -> &[u8] {
        self.live.get(&index).map_or(&[], Vec::as_slice)
    }

    /// Whether an instruction at `pc`, and the opcode after it, lie in the span; and it has no stop.
    pub fn may_compile(&self, pc: u16, span: &Span) -> bool {
        let is_armed = self.traps[usize::from(pc)].has(Trap::EXECUTE);
        usize::from(pc) >= FIRST_COMPILED && span.holds(pc, 3) && !is_armed
    }

    /// Counts a visit to an address that has no entry, and says whether it is one of every `often`.
    /// One in the middle of a block counts only if it `is_target` of a jump.
    #[inline]
    pub fn visit(&mut self, index: usize, is_target: bool, often: u8) -> bool {
        if self.has_entry(index) || self.is_covered[index] && !is_target {
            return false;
        }
        let visits = &mut self.visits[index];
        *visits = if *visits + 1 >= often { 0 } else { *visits + 1 };
        *visits == 0
    }

    #[inline(always)]
    pub fn baked(&self) -> &[u8] {
        &self.baked
    }

    /// For a context, given the memory that the cache was made for.
    #[inline(always)]
    pub fn arrays(&self, pages: &PageTable, bytes: &mut [u8]) -> Arrays {
        assert!(bytes.len() >= self.entries.len());
        Arrays {
            bytes: bytes.as_mut_ptr(),
            pages,
            entries: self.entries.as_ptr(),
            baked: self.baked.as_ptr(),
        }
    }

    /// Runs the compiled code at `index`, which must have an entry, and gives what it returns.
    #[inline(always)]
    pub fn run<T>(&self, index: usize, context: &mut Context<T>) -> u32 {
        let entry = self.entries[index];
        assert!(entry != 0);
        self.executable.run(context, entry)
    }

    /// Gives how many instructions it compiled. After an error, the cache must not be run again.
    #[inline(never)]
    pub fn compile(&mut self, root: u16, kind: Kind, memory: &dyn Map) -> io::Result<usize> {
        if !self.may_compile(root, &memory.span_at(root)) {
            return Ok(0);
        }
        let fragment = Fragment::explore(root, kind, memory, self);
        let code = x64::compile(&fragment, memory, self.minds_beam);
        let start = self.executable.add(&code.bytes)?;

        let offset = fragment.offset;
        let mut instructions = Vec::from_iter(fragment.instructions.keys().copied());
        let mut baked = Vec::from_iter(fragment.all_instructions().flat_map(|it| it.baked()));
        if instructions.is_empty() {
            // Its entry only leaves, which would be slow for any code that took its place.
            instructions.push(root);
            baked.extend((!self.is_live(offset + usize::from(root))).then_some(root));
        }
        baked.retain(|_| fragment.span.is_ram);
        for index in baked.iter().map(|&address| offset + usize::from(address)) {
            self.copies[index] = memory.bytes()[index];
            if let Err(at) = self.pages.binary_search(&(index / PAGE)) {
                self.pages.insert(at, index / PAGE);
            }
        }
        for instruction in fragment.all_instructions().filter(|it| it.has_live_opcode) {
            self.note_value(offset + usize::from(instruction.pc), instruction.byte);
        }
        let count = instructions.len();
        let record = Record {
            offset,
            addresses: instructions[0].into()..usize::from(instructions[count - 1]) + 3,
            entries: Vec::from_iter(code.entries.iter().map(|&(pc, at)| (pc, start + at))),
            instructions,
            baked,
        };
        self.mark(&record, true);
        self.records.push(record);
        Ok(count)
    }

    /// Must be called for each write to RAM that the interpreter or compiled code would not make.
    #[inline(always)]
    pub fn note_write(&mut self, index: usize, value: u8) {
        if self.baked[index] != 0 {
            self.make_live(index, value);
        }
    }

    /// Must be called before a run, to find what anything else has written since the last one.
    pub fn check_memory(&mut self, bytes: &[u8]) {
        fn words(bytes: &[u8], page: usize) -> impl Iterator<Item = u128> {
            let words = bytes[page * PAGE..][..PAGE].as_chunks().0.iter();
            words.map(|&word| u128::from_ne_bytes(word))
        }
        for at in 0..self.pages.len() {
            let page = self.pages[at];
            let pairs = words(bytes, page).zip(words(&self.copies, page));
            let changes = pairs.zip(words(&self.baked, page));
            if changes.fold(0, |all, ((now, then), baked)| all | (now ^ then) & baked) == 0 {
                continue;
            }
            for (index, &value) in (page * PAGE..).zip(&bytes[page * PAGE..][..PAGE]) {
                if value != self.copies[index] {
                    self.note_write(index, value);
                }
            }
        }
    }

    /// Compiled code has left at this opcode. If it is a new value of a live byte, the code there is
    /// compiled again to expect it too.
    pub fn note_opcode(&mut self, index: usize, opcode: u8) {
        if self.is_live(index) && self.note_value(index, opcode) {
            self.discard(|record| record.has(&record.instructions, index));
        }
    }

    /// Makes sure that no compiled code runs past any of these addresses.
    pub fn set_breakpoints(&mut self, breakpoints: &[u16]) {
        if breakpoints == self.breakpoints {
            return;
        }
        for address in std::mem::replace(&mut self.breakpoints, breakpoints.into()) {
            self.traps[usize::from(address)].remove(Trap::EXECUTE);
        }
        for &address in breakpoints {
            self.traps[usize::from(address)].insert(Trap::EXECUTE);
            let index = |record: &Record| record.offset + usize::from(address);
            self.discard(|record| record.has(&record.instructions, index(record)));
        }
    }

    #[cold]
    fn make_live(&mut self, index: usize, value: u8) {
        self.note_value(index, self.copies[index]);
        self.note_value(index, value);
        self.discard(|record| record.has(&record.baked, index));
    }

    /// Says whether the value is new, and there was room for it.
    fn note_value(&mut self, index: usize, value: u8) -> bool {
        let values = self.live.entry(index).or_default();
        let is_added = values.len() < MOST_VALUES && !values.contains(&value);
        values.extend(is_added.then_some(value));
        is_added
    }

    /// Their code stays in memory, unreachable, until the cache is full and starts afresh.
    fn discard(&mut self, is_stale: impl Fn(&Record) -> bool) {
        let mut records = std::mem::take(&mut self.records);
        let stale: Vec<_> = records.extract_if(.., |record| is_stale(record)).collect();
        stale.iter().for_each(|record| self.mark(record, false));
        // Fragments may share bytes, and banks share addresses.
        for record in &records {
            let Range { start, end } = record.addresses;
            if (stale.iter()).any(|it| it.addresses.start < end && start < it.addresses.end) {
                self.mark(record, true);
            }
        }
        self.records = records;
        self.discards += u32::from(!stale.is_empty());
    }

    fn mark(&mut self, record: &Record, is_present: bool) {
        let index = |address: u16| record.offset + usize::from(address);
        for &(pc, code) in &record.entries {
            self.entries[index(pc)] = if is_present { code } else { 0 };
            self.traps[usize::from(pc)].set(ENTRY, is_present);
        }
        for &pc in &record.instructions {
            self.is_covered[index(pc)] = is_present;
        }
        for &address in &record.baked {
            self.baked[index(address)] = if is_present { u8::MAX } else { 0 };
            self.traps[usize::from(address)].set(Trap::WRITE, is_present);
        }
    }
}

impl Record {
    /// Whether one of its lists has the byte at `index`.
    fn has(&self, list: &[u16], index: usize) -> bool {
        let address = index.wrapping_sub(self.offset);
        self.addresses.contains(&address) && list.contains(&(address as u16))
    }
}
