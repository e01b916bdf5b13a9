//! RAM and ROM, and which of them the CPU and the screen see.
//!
//! [`paging`] says what each address means, as a table for each model. Here that is turned into a
//! [`PageTable`] over one array of bytes, so that changing a latch moves no memory.

pub(crate) mod access;
#[cfg(all(feature = "native", target_arch = "x86_64"))]
mod for_compiler;
mod layout;
mod page_table;
pub(crate) mod paging;
pub(crate) mod rom;

use std::ops::Range;
use std::sync::Arc;

#[cfg(all(feature = "native", target_arch = "x86_64"))]
pub(crate) use for_compiler::Span;
pub(crate) use layout::{Bank, RAM_SIZE, SLOTS};
pub(crate) use page_table::{CodeWindow, INDICES, PageTable};

use super::Model;
use layout::Layout;
use paging::{Acccon, Area, MOST_AREAS, Paging, Region, VDU_DRIVER};
use rom::Rom;

/// All of memory, with room to look past the last index for an instruction's other bytes.
pub(crate) type Bytes = [u8; INDICES + 3];

const PAGE: usize = 256;
const ALL_PAGES: Range<usize> = 0..0x100;
const SIDEWAYS_PAGES: Range<usize> = 0x80..0xC0;
/// An indexed read that carries into this page first reads the I/O page below it.
const PAGE_ABOVE_IO: usize = 0xFF;

/// Below these, an address is its own index, and an access is no more than a load or a store.
#[derive(Clone, Copy, Default)]
pub(crate) struct PlainEnds {
    pub reads: u16,
    pub writes: u16,
}

pub(crate) struct Memory {
    /// RAM, and from [`load_roms`](Self::load_roms) on, copies of the ROMs.
    bytes: Vec<u8>,
    layout: Arc<Layout>,
    paging: Paging,
    pages: PageTable,
    /// What `pages` has in each of the model's areas.
    shown: [Option<Region>; MOST_AREAS],
    /// Below this, the CPU sees main RAM.
    unpaged_end: u16,
    /// Where the instruction under way is.
    pc: u16,
    /// While the map depends on it, whether `pages` is the one for the VDU driver.
    is_for_vdu_driver: Option<bool>,
    /// The index of the 32 KiB that the screen shows.
    screen: usize,
    /// A bit for each page of those that the beam is about to read. Writes to them are guarded.
    beam_pages: u128,
}

/// A clone that is only kept, or looked at, never needs its own copies of the ROMs.
impl Clone for Memory {
    fn clone(&self) -> Self {
        Self {
            bytes: self.bytes[..self.layout.end_of_ram].to_vec(),
            layout: Arc::clone(&self.layout),
            pages: self.pages.clone(),
            ..*self
        }
    }
}

/// Memory by region, whatever is paged in.
impl Memory {
    pub fn new(model: Model, os: Rom, banks: [Bank; SLOTS]) -> Self {
        let layout = Arc::new(Layout::new(model, os, banks));
        // Real RAM comes up mostly set, and some software depends on a clear zero page.
        let mut bytes = vec![0xFF; layout.end_of_ram];
        bytes[..PAGE].fill(0);
        let mut memory = Self {
            bytes,
            layout: Arc::clone(&layout),
            paging: Paging {
                model,
                romsel: 0,
                acccon: Acccon::empty(),
            },
            pages: PageTable::new(),
            shown: [None; MOST_AREAS],
            unpaged_end: 0,
            pc: 0,
            is_for_vdu_driver: None,
            screen: 0,
            beam_pages: 0,
        };
        for (slot, bank) in (0..).zip(&layout.banks) {
            if let (Bank::Ram(image), Some(ram)) = (bank, memory.ram_mut(Region::Bank(slot))) {
                ram.copy_from_slice(image.as_bytes());
            }
        }
        memory.map_areas(ALL_PAGES);
        memory.map_code_windows();
        memory.pages.guard_reads(PAGE_ABOVE_IO);
        memory
    }

    /// A region's bytes, if it is fitted.
    pub fn region(&self, region: Region) -> Option<&[u8]> {
        self.rom(region).map(Rom::as_bytes).or(self.ram(region))
    }

    pub fn peek(&self, region: Region, address: u16) -> Option<u8> {
        Some(self.region(region)?[region.offset_of(address)?])
    }

    pub fn rom(&self, region: Region) -> Option<&Rom> {
        self.layout.rom(region)
    }

    pub fn ram(&self, region: Region) -> Option<&[u8]> {
        Some(&self.bytes[self.ram_indices(region)?])
    }

    pub fn ram_mut(&mut self, region: Region) -> Option<&mut [u8]> {
        let indices = self.ram_indices(region)?;
        Some(&mut self.bytes[indices])
    }

    fn ram_indices(&self, region: Region) -> Option<Range<usize>> {
        let start = self.layout.start_of(region)?;
        (start < self.layout.end_of_ram).then(|| start..start + region.addresses().len())
    }
}

/// Memory as the CPU sees it.
impl Memory {
    /// Must be called before the CPU runs.
    pub fn load_roms(&mut self) {
        if self.bytes.len() > self.layout.end_of_ram {
            return;
        }
        let mut bytes = vec![0; size_of::<Bytes>()];
        bytes[..self.bytes.len()].copy_from_slice(&self.bytes);
        for region in (0..SLOTS as u8).map(Region::Bank).chain([Region::Os]) {
            if let Some((rom, start)) = self.rom(region).zip(self.layout.start_of(region)) {
                bytes[start..][..rom::BANK_SIZE].copy_from_slice(rom.as_bytes());
            }
        }
        self.bytes = bytes;
    }

    /// `None` for I/O and for an empty socket.
    #[inline(always)]
    pub fn read(&self, address: u16) -> Option<u8> {
        self.bytes.get(self.pages.read(address)).copied()
    }

    /// Whether [`read`](Self::read) gives a byte.
    #[inline(always)]
    pub fn answers(&self, address: u16) -> bool {
        self.pages.read(address) < INDICES
    }

    /// Writes to RAM; ROM stays as it is.
    #[inline(always)]
    pub fn write(&mut self, address: u16, value: u8) {
        if let Some(byte) = self.bytes.get_mut(self.pages.write(address)) {
            *byte = value;
        }
    }

    /// For an engine that makes its own loads and stores.
    #[inline(always)]
    pub fn table_and_bytes(&mut self) -> (&PageTable, &mut Bytes) {
        let bytes = self.bytes.first_chunk_mut();
        (&self.pages, bytes.expect("the ROMs are loaded"))
    }

    #[inline(always)]
    pub fn page_table(&self) -> &PageTable {
        &self.pages
    }

    #[inline(always)]
    pub fn plain_ends(&self) -> PlainEnds {
        let first_for_beam = self.beam_pages.trailing_zeros() * PAGE as u32;
        PlainEnds {
            reads: self.unpaged_end,
            writes: self.unpaged_end.min(first_for_beam as u16),
        }
    }

    /// For an engine that holds the bytes beside the board. Nothing else may use them meanwhile.
    #[inline(always)]
    pub fn lend_bytes(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.bytes)
    }

    #[inline(always)]
    pub fn take_back_bytes(&mut self, bytes: Vec<u8>) {
        // What stood in for them owns nothing, and this spares the test of that.
        std::mem::forget(std::mem::replace(&mut self.bytes, bytes));
    }

    #[inline(always)]
    pub fn paging(&self) -> Paging {
        self.paging
    }

    /// Programs switch banks very often, so the usual case is kept short.
    pub fn set_romsel(&mut self, value: u8) {
        let romsel = value & self.paging.model.parts().romsel_bits;
        let before = std::mem::replace(&mut self.paging.romsel, romsel);
        if usize::from(before | romsel) >= SLOTS {
            return self.map_sideways_areas();
        }
        let bank = Region::Bank(romsel);
        for shown in &mut self.shown {
            if let Some(Region::Bank(slot)) = shown {
                *slot = romsel;
            }
        }
        let start = self.layout.start_of(bank);
        let is_ram = start.is_some_and(|start| start < self.layout.end_of_ram);
        self.pages.map(SIDEWAYS_PAGES, self.offset_of(bank), is_ram);
    }

    #[inline(never)]
    fn map_sideways_areas(&mut self) {
        self.map_areas(SIDEWAYS_PAGES);
    }

    /// The beam must have been caught up, if this changes what the screen shows.
    pub fn set_acccon(&mut self, acccon: Acccon) {
        self.paging.acccon = acccon;
        self.map_for_code();
        let shows_shadow = acccon.contains(Acccon::DISPLAY_SHADOW);
        let screen = self.layout.upper_ram.filter(|_| shows_shadow).unwrap_or(0);
        if screen != self.screen {
            self.toggle_guards(self.beam_pages);
            self.screen = screen;
            self.toggle_guards(self.beam_pages);
        }
    }

    /// Must be called before each instruction, since on a Master its place can change the map.
    #[inline(always)]
    pub fn follow_code(&mut self, pc: u16) {
        self.pc = pc;
        if (self.is_for_vdu_driver).is_some_and(|it| it != VDU_DRIVER.contains(&pc)) {
            self.map_for_code();
        }
    }

    #[inline(never)]
    fn map_for_code(&mut self) {
        self.map_areas(ALL_PAGES);
        let is_for_vdu_driver = Some(VDU_DRIVER.contains(&self.pc));
        let is_for_vdu_driver = is_for_vdu_driver.filter(|_| self.paging.depends_on_code());
        if std::mem::replace(&mut self.is_for_vdu_driver, is_for_vdu_driver) != is_for_vdu_driver {
            self.map_code_windows();
        }
    }

    fn areas(&self) -> impl Iterator<Item = (usize, &'static Area)> + use<> {
        self.paging.model.parts().areas.iter().enumerate()
    }

    /// What to add to an address in a region to get its index.
    #[inline]
    fn offset_of(&self, region: Region) -> Option<usize> {
        Some(self.layout.start_of(region)? - usize::from(*region.addresses().start()))
    }

    #[inline(always)]
    fn map_areas(&mut self, pages: Range<usize>) {
        for (number, area) in self.areas() {
            if !pages.contains(&area.pages.start) {
                continue;
            }
            let region = self.paging.shown_in(area, VDU_DRIVER.contains(&self.pc));
            if self.shown[number].replace(region) != Some(region) {
                let start = self.layout.start_of(region);
                let is_ram = start.is_some_and(|start| start < self.layout.end_of_ram);
                let offset = self.offset_of(region);
                self.pages.map(area.pages.clone(), offset, is_ram);
                self.toggle_guards_in(area, region, self.beam_pages);
            }
        }
        let is_main = |&(number, _): &(usize, _)| self.shown[number] == Some(Region::Main);
        let last = self.areas().take_while(is_main).last();
        self.unpaged_end = last.map_or(0, |(_, area)| (area.pages.end * PAGE) as u16);
    }

    /// Code that would see another map must not be run under this one.
    fn map_code_windows(&mut self) {
        for (_, area) in self.areas() {
            let is_vdu_driver = VDU_DRIVER.contains(&((area.pages.start * PAGE) as u16));
            let runs = self.is_for_vdu_driver != Some(!is_vdu_driver);
            self.pages.set_code_window(area.pages.clone(), runs);
        }
    }
}

/// Memory as the screen sees it.
impl Memory {
    #[inline(always)]
    pub fn screen_ram(&self) -> &[u8; RAM_SIZE] {
        let ram = self.bytes[self.screen..].first_chunk();
        ram.expect("the screen shows RAM")
    }

    /// Whether the beam must be caught up before this write.
    #[inline(always)]
    pub fn beam_would_see(&self, address: u16, value: u8) -> bool {
        self.pages.guards_write(address) && self.read(address) != Some(value)
    }

    /// Whether the beam is about to read zero page or the stack, or what lies behind them.
    #[inline(always)]
    pub fn beam_reads_low_pages(&self) -> bool {
        self.beam_pages & 0b11 != 0
    }

    /// Takes a bit for each page of [`screen_ram`](Self::screen_ram) that is about to be read.
    #[inline(always)]
    pub fn set_beam_pages(&mut self, pages: u128) {
        if pages != self.beam_pages {
            self.toggle_guards(self.beam_pages ^ pages);
            self.beam_pages = pages;
        }
    }

    fn toggle_guards(&mut self, screen_pages: u128) {
        if self.screen == 0 && usize::from(self.unpaged_end) == RAM_SIZE {
            return self.pages.toggle_write_guards(0, screen_pages);
        }
        for (number, area) in self.areas() {
            if let Some(region) = self.shown[number] {
                self.toggle_guards_in(area, region, screen_pages);
            }
        }
    }

    #[inline(always)]
    fn toggle_guards_in(&mut self, area: &Area, region: Region, screen_pages: u128) {
        if screen_pages == 0 || matches!(region, Region::Bank(_) | Region::Os | Region::Io) {
            return;
        }
        let first = self.offset_of(region).unwrap_or(0) + area.pages.start * PAGE;
        if (self.screen..self.screen + RAM_SIZE).contains(&first) {
            let in_area = u128::MAX >> (u128::BITS as usize - area.pages.len());
            let pages = screen_pages >> ((first - self.screen) / PAGE) & in_area;
            self.pages.toggle_write_guards(area.pages.start, pages);
        }
    }
}
