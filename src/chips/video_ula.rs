//! The BBC Micro's video ULA, which turns bytes of screen memory into coloured pixels.
//!
//! | Pin | Here |
//! |---|---|
//! | A0, D0-D7 from the CPU | [`write`](VideoUla::write): 0 is the control register, 1 the palette |
//! | D0-D7 from memory, DISEN, CURSOR | [`load`](VideoUla::load), as each character begins |
//! | 16 MHz | [`tick`](VideoUla::tick): eight of its pulses, which is one 2 MHz cycle |
//! | R, G, B out | What `tick` returns: bit 0 is red, bit 1 green and bit 2 blue |
//! | R, G, B in | To be shown instead when [`Control::TELETEXT`] is set |
//! | CRTC clock | 2 MHz with [`Control::FAST_CLOCK`], otherwise 1 MHz |
//!
//! Nothing in it changes unless it is fed, so it has no events and keeps no time.
//!
//! ```
//! use bbc_micro::chips::video_ula::VideoUla;
//!
//! let mut ula = VideoUla::new();
//! ula.write(0, 0x9C); // MODE 0: a pixel for each bit
//! for entry in 0..16 {
//!     let colour = if entry < 8 { 4 } else { 3 }; // yellow on blue
//!     ula.write(1, entry << 4 | colour ^ 7);
//! }
//! ula.load(Some(0b1100_0001), false);
//! assert_eq!(ula.tick(), [3, 3, 4, 4, 4, 4, 4, 3]);
//! ```
//!
//! # Not modelled
//!
//! - The fraction of a cycle that a write takes to reach the output.
//! - The INVERT pin, which a Model B ties off with link S26.

use bitflags::bitflags;

bitflags! {
    /// The control register.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    pub struct Control: u8 {
        /// Flashing colours show their complements.
        const FLASH = 1 << 0;
        /// The picture comes from the teletext inputs.
        const TELETEXT = 1 << 1;
        /// Two bits: pixels change at 2, 4, 8 or 16 MHz.
        const PIXEL_RATE = 3 << 2;
        /// Characters last one 2 MHz cycle and not two.
        const FAST_CLOCK = 1 << 4;
        /// The cursor covers its third and fourth characters.
        const CURSOR_THIRD_AND_FOURTH = 1 << 5;
        /// The cursor covers its second character.
        const CURSOR_SECOND = 1 << 6;
        /// The cursor covers its first character.
        const CURSOR_FIRST = 1 << 7;
    }
}

/// In a palette entry, the bit that makes the colour flash.
const FLASHING: u8 = 8;
const WHITE: u8 = 7;

/// A video ULA.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct VideoUla {
    control: Control,
    /// As written: the colour is inverted.
    palette: [u8; 16],
    /// What is left of the character's byte, if it is displayed.
    shifter: Option<u8>,
    /// Which of the cursor's four characters this is, from 1; or 0.
    cursor_character: u8,
}

impl VideoUla {
    /// A chip at power-on, with its control register and palette zero.
    pub fn new() -> Self {
        Self::default()
    }

    /// Writes the control register (0) or a palette entry (1). Neither can be read back.
    #[inline]
    pub fn write(&mut self, register: u8, value: u8) {
        if register & 1 == 0 {
            self.control = Control::from_bits_retain(value);
        } else {
            self.palette[usize::from(value >> 4)] = value & 0x0F;
        }
    }

    /// Whether a write would alter its register.
    #[cfg(feature = "std")]
    pub(crate) fn would_change(&self, register: u8, value: u8) -> bool {
        if register & 1 == 0 {
            self.control.bits() != value
        } else {
            self.palette[usize::from(value >> 4)] != value & 0x0F
        }
    }

    /// The control register and the palette, as they were written.
    #[cfg(feature = "std")]
    #[inline]
    pub(crate) fn registers(&self) -> (Control, [u8; 16]) {
        (self.control, self.palette)
    }

    /// The control register.
    pub fn control(&self) -> Control {
        self.control
    }

    /// The colour that each palette entry gives at present, with flashing applied.
    #[inline]
    pub fn colours(&self) -> [u8; 16] {
        let flashing = if self.control.contains(Control::FLASH) {
            FLASHING
        } else {
            0
        };
        self.palette
            .map(|entry| (if entry & flashing != 0 { entry } else { !entry }) & WHITE)
    }

    /// How many pixels, 1 to 8, are shifted out in a 2 MHz cycle.
    pub(crate) fn pixels_per_tick(&self) -> u8 {
        1 << ((self.control & Control::PIXEL_RATE).bits() >> 2)
    }

    /// Begins a character: its byte, or `None` where the display is off, and the cursor input.
    pub fn load(&mut self, byte: Option<u8>, cursor: bool) {
        self.shifter = byte;
        self.cursor_character = match self.cursor_character {
            _ if cursor => 1,
            character @ 1..4 => character + 1,
            _ => 0,
        };
    }

    /// Shifts out the next eight 16 MHz pixels, before the cursor inverts them.
    pub fn tick(&mut self) -> [u8; 8] {
        let Some(byte) = self.shifter else {
            return [0; 8];
        };
        let (pixels, rest) = shift_out(byte, self.pixels_per_tick(), &self.colours());
        self.shifter = Some(rest);
        pixels
    }

    /// Whether the cursor inverts this character, be it bitmap, teletext or border.
    pub fn inverts(&self) -> bool {
        match self.cursor_character {
            1 => self.control.contains(Control::CURSOR_FIRST),
            2 => self.control.contains(Control::CURSOR_SECOND),
            3 | 4 => self.control.contains(Control::CURSOR_THIRD_AND_FOURTH),
            _ => false,
        }
    }

    /// Whether a cursor is on its way through.
    #[cfg(feature = "std")]
    pub(crate) fn in_cursor(&self) -> bool {
        self.cursor_character != 0
    }

    /// Forgets the present character's byte.
    #[cfg(feature = "std")]
    pub(crate) fn unload(&mut self) {
        self.shifter = None;
    }
}

/// A tick's pixels from `shifter`, and what is then left in it.
#[inline]
pub(crate) fn shift_out(shifter: u8, pixels_per_tick: u8, colours: &[u8; 16]) -> ([u8; 8], u8) {
    match pixels_per_tick {
        1 => shift_by::<1>(shifter, colours),
        2 => shift_by::<2>(shifter, colours),
        4 => shift_by::<4>(shifter, colours),
        _ => shift_by::<8>(shifter, colours),
    }
}

/// The same, where the number of pixels is known.
#[inline(always)]
pub(crate) fn shift_by<const PIXELS: usize>(mut shifter: u8, colours: &[u8; 16]) -> ([u8; 8], u8) {
    let mut pixels = [0; 8];
    for pixel in pixels.chunks_exact_mut(8 / PIXELS) {
        pixel.fill(colours[palette_index(shifter)]);
        shifter = shifter << 1 | 1;
    }
    (pixels, shifter)
}

/// Bits 7, 5, 3 and 1 of the shift register address the palette, in every mode.
#[inline]
pub(crate) fn palette_index(shifter: u8) -> usize {
    static INDEXES: [u8; 256] = {
        let mut indexes = [0; 256];
        let mut bits = 0;
        while bits < 256 {
            indexes[bits] = (bits >> 4 & 8 | bits >> 3 & 4 | bits >> 2 & 2 | bits >> 1 & 1) as u8;
            bits += 1;
        }
        indexes
    };
    usize::from(INDEXES[usize::from(shifter)] & 0x0F)
}

stored!(struct VideoUla {
    control: "control", palette: "palette", shifter: "shifter",
    cursor_character: "cursor_character",
});

#[cfg(test)]
mod tests {
    use super::*;

    /// With palette entries 0 to 7, and again 8 to 15, giving colours 0 to 7.
    fn ula(control: u8) -> VideoUla {
        let mut ula = VideoUla::default();
        ula.write(0, control);
        (0..16).for_each(|entry| ula.write(1, entry << 4 | !entry & 7));
        ula
    }

    #[test]
    fn the_palette_is_addressed_by_alternate_bits_as_ones_shift_in() {
        let two_ticks = |control| {
            let mut ula = ula(control);
            ula.load(Some(0b0010_0100), false);
            [ula.tick(), ula.tick()]
        };
        assert_eq!(two_ticks(0x00), [[4; 8], [2; 8]]);
        assert_eq!(
            two_ticks(0x04),
            [[4, 4, 4, 4, 2, 2, 2, 2], [1, 1, 1, 1, 5, 5, 5, 5]]
        );
        assert_eq!(
            two_ticks(0x08),
            [[4, 4, 2, 2, 1, 1, 5, 5], [3, 3, 3, 3, 7, 7, 7, 7]]
        );
        assert_eq!(two_ticks(0x0C), [[4, 2, 1, 5, 3, 3, 7, 7], [7; 8]]);
    }

    #[test]
    fn the_border_is_black_whatever_the_palette() {
        let mut ula = VideoUla::default();
        ula.load(None, false);
        assert_eq!((ula.colours(), ula.tick()), ([7; 16], [0; 8]));
    }

    #[test]
    fn the_flash_bit_complements_only_flashing_colours() {
        let mut ula = ula(0);
        ula.write(1, 0x20 | FLASHING | 1 ^ 7);
        assert_eq!(ula.colours()[1..3], [1, 1]);
        ula.write(0, Control::FLASH.bits());
        assert_eq!(ula.colours()[1..3], [1, 6]);
    }

    #[test]
    fn the_cursor_has_three_segments_over_four_characters() {
        let inverted = |control| {
            let mut ula = ula(control);
            [true, false, false, false, false].map(|cursor| {
                ula.load(None, cursor);
                u8::from(ula.inverts())
            })
        };
        assert_eq!(
            [0x80, 0x40, 0x20].map(inverted),
            [[1, 0, 0, 0, 0], [0, 1, 0, 0, 0], [0, 0, 1, 1, 0]]
        );
    }
}
