//! How the board turns the CRTC's address into one in RAM.

/// The RAM that the video circuit can see.
pub(crate) type Ram = [u8; 0x8000];

/// MA13 selects teletext addressing, whatever the ULA shows.
const TELETEXT: u16 = 1 << 13;
/// MA12 is set once the address has run off the top of RAM.
const PAST_THE_END: u16 = 1 << 12;
/// MA11 chooses between a teletext screen at `&7C00` and one at `&3C00`.
const UPPER_TELETEXT: u16 = 1 << 11;
/// RAM addresses run in step with the CRTC's within each block of this many characters.
const BLOCK: u16 = 256;

/// The size of the bitmap screen, which the address wraps by. Outputs 4 and 5 of IC32 set it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct ScreenWrap {
    pub c0: bool,
    pub c1: bool,
}

impl ScreenWrap {
    fn size(self) -> u16 {
        match (self.c1, self.c0) {
            (false, false) => 0x4000,
            (false, true) => 0x2000,
            (true, false) => 0x5000,
            (true, true) => 0x2800,
        }
    }

    /// Where a character's byte is for one raster.
    pub fn translate(self, address: u16, raster: u8) -> usize {
        let translated = if is_teletext(address) {
            0x3C00 | (address & UPPER_TELETEXT) << 3 | address & 0x3FF
        } else if address & PAST_THE_END != 0 {
            (address << 3 | u16::from(raster & 7)).wrapping_sub(self.size())
        } else {
            address << 3 | u16::from(raster & 7)
        };
        usize::from(translated & 0x7FFF)
    }

    /// A bit for each 256-byte page of RAM that `count` characters from `first` lie in.
    pub fn pages(self, first: u16, count: u32) -> u128 {
        let (mut pages, mut next, mut left) = (0, first, count);
        while left > 0 {
            let together = left.min((BLOCK - next % BLOCK).into()) as u16;
            let [low, high] = [next, next + (together - 1)].map(|it| self.translate(it, 0) >> 8);
            pages |= u128::from((2_u32 << (high - low)) - 1) << low;
            (next, left) = (next.wrapping_add(together), left - u32::from(together));
        }
        pages
    }

    /// The eight rasters of each of up to `count` bitmap characters, as far as they are together.
    pub fn characters(self, ram: &Ram, first: u16, count: usize) -> &[[u8; 8]] {
        let rest = &ram.as_chunks().0[self.translate(first, 0) / 8..];
        let before_wrap = usize::from(PAST_THE_END - first % PAST_THE_END);
        &rest[..count.min(before_wrap).min(rest.len())]
    }
}

pub(super) fn is_teletext(address: u16) -> bool {
    address & TELETEXT != 0
}

/// Whether the first and the last of `count` characters have teletext addresses.
pub(super) fn ends_are_teletext(first: u16, count: u32) -> [bool; 2] {
    let last = first.wrapping_add(count.saturating_sub(1) as u16);
    [is_teletext(first), is_teletext(last)]
}

stored!(struct ScreenWrap { c0: "c0", c1: "c1" });
