//! The map, as a compiler sees it.

use std::ops::Range;

use super::paging::Region;
use super::rom::BANK_SIZE;
use super::{INDICES, Memory, PAGE};

/// One of the model's areas, as it is mapped now.
pub(crate) struct Span {
    pub addresses: Range<usize>,
    /// What to add to an address to get its index, if any memory is there.
    pub offset: Option<usize>,
    /// Whether no latch can change it.
    pub is_fixed: bool,
    pub is_ram: bool,
}

impl Span {
    /// Whether it has `address`, and the `reach` bytes after it.
    pub fn holds(&self, address: u16, reach: usize) -> bool {
        let address = usize::from(address);
        self.addresses.start <= address && address + reach < self.addresses.end
    }
}

impl Memory {
    pub fn span_at(&self, address: u16) -> Span {
        let page = usize::from(address) / PAGE;
        let found = self.areas().find(|(_, area)| area.pages.contains(&page));
        let (number, area) = found.expect("the areas cover every page");
        let region = self.shown[number].expect("every area is mapped");
        Span {
            addresses: area.pages.start * PAGE..area.pages.end * PAGE,
            offset: self.offset_of(region),
            is_fixed: area.overlay.is_none() && !matches!(region, Region::Bank(_)),
            is_ram: self.ram_indices(region).is_some(),
        }
    }

    pub fn has_shadow_ram(&self) -> bool {
        self.layout.upper_ram.is_some()
    }

    /// All of memory, by index.
    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Every index in the page table is below this.
    pub fn index_count(&self) -> usize {
        self.layout.start_of(Region::Os).unwrap_or(INDICES) + BANK_SIZE
    }

    #[inline(always)]
    pub fn read_index(&self, address: u16) -> Option<usize> {
        Some(self.pages.read(address)).filter(|&index| index < INDICES)
    }

    #[inline(always)]
    pub fn write_index(&self, address: u16) -> Option<usize> {
        Some(self.pages.write(address)).filter(|&index| index < INDICES)
    }
}
