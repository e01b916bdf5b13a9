//! The 6845 CRT controller, which counts out a raster and the addresses to show on it. It is
//! Hitachi's HD6845S, as in the BBC Micro, or Motorola's MC6845: see [`Kind`].
//!
//! | Pin | Here |
//! |---|---|
//! | CLK | [`tick`](Crtc::tick), [`advance_to`](Crtc::advance_to): one tick is one character |
//! | RS, D0-D7 | [`read`](Crtc::read), [`write`](Crtc::write): 0 selects a register, 1 is its value |
//! | LPSTB | [`strobe_light_pen`](Crtc::strobe_light_pen) |
//! | MA0-MA13, RA0-RA4 | [`address`](Crtc::address), [`raster`](Crtc::raster) |
//! | DISPTMG, CUDISP | [`display_enabled`](Crtc::display_enabled), [`cursor`](Crtc::cursor) |
//! | HSYNC, VSYNC | [`hsync`](Crtc::hsync), [`vsync`](Crtc::vsync) |
//!
//! | Register | Sets |
//! |---|---|
//! | R0, R1, R2 | In characters: a line's length less one, how much of it is shown, and where HSYNC starts |
//! | R3 | The widths of HSYNC (bits 0-3) and VSYNC (bits 4-7) |
//! | R4, R6, R7 | In rows: a frame's length less one, how much of it is shown, and where VSYNC starts |
//! | R5 | The vertical adjust: lines to add after the last row |
//! | R8 | Interlaced sync (bit 0) and video (bits 0-1); the skews of DISPTMG (4-5) and CUDISP (6-7) |
//! | R9 | A row's last raster |
//! | R10, R11 | The cursor's first and last rasters, and how it blinks (bits 5-6 of R10) |
//! | R12-R13, R14-R15, R16-R17 | The addresses of the screen, the cursor and the light pen, high byte first |
//!
//! The outputs describe the present character, which the next tick ends. Every counter is compared
//! with its register for equality, so one that a write has left beyond it runs on until it wraps.
//!
//! ```
//! use bbc_micro::chips::crtc::Crtc;
//!
//! // The Amstrad CPC's screen: 39 rows of 8 lines of 64 characters.
//! let mut crtc = Crtc::with_registers(&[63, 40, 46, 0x8E, 38, 0, 25, 30, 0, 7]);
//! let mut displayed = 0;
//! for _ in 0..39 * 8 * 64 {
//!     displayed += u32::from(crtc.display_enabled());
//!     crtc.tick();
//! }
//! assert_eq!(displayed, 40 * 200);
//! assert_eq!((crtc.row(), crtc.raster(), crtc.column()), (0, 0, 0));
//! ```
//!
//! # Not modelled
//!
//! - The RES pin.
//! - Interlaced video with an odd number of rasters to a row, where the datasheet has the fields
//!   swap rasters on alternate rows. Bit 0 of R9, R10 and R11 is ignored with interlaced video.
//! - The light pen's delay of a character or two: it latches the present address.
//! - Any way in which the MC6845 differs when a register is written in mid-frame, or R0 is below 3.
//! - Other makers' 6845s, and the 6545.

mod frame_end;
mod jump;
#[cfg(feature = "std")]
mod look_ahead;
mod registers;
#[cfg(test)]
pub(crate) mod tests;

use frame_end::FrameEnd;
pub use registers::Kind;
use registers::{ADDRESS_MASK, ROW_MASK, Registers};

/// The most jumps that are made in looking ahead for an event. A standard frame takes fewer between
/// one edge of VSYNC and the next.
pub(crate) const MOST_JUMPS_AHEAD: usize = 16;

/// A 6845. See the [module](self) for its pins.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Crtc {
    now: u64,
    registers: Registers,
    selected: u8,

    column: u8,
    raster: u8,
    row: u8,
    /// This is the second of two rows that the row counter counts as one.
    second_of_pair: bool,
    /// Counts fields, for interlace and the cursor's blink.
    field: u8,
    /// Whether `field` was odd when this frame began.
    odd_field: bool,
    frame_end: FrameEnd,

    address: u16,
    /// Where the next line starts.
    row_address: u16,

    in_right_border: bool,
    in_bottom_border: bool,
    past_first_line: bool,
    cursor_lines: CursorLines,
    display_skew: Skew,
    cursor_skew: Skew,

    /// Characters of the pulse still to come, this one among them, once it has begun.
    hsync_left: u8,
    vsync: Vsync,
}

/// Where the present raster is, against the cursor's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum CursorLines {
    /// The cursor starts when the raster is R10.
    #[default]
    Above,
    Within,
    /// The cursor is over until the next row.
    Below,
}

/// A signal's levels one character ago (bit 0) and two (bit 1).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Skew(u8);

impl Skew {
    const LOW: Self = Self(0);

    fn push(&mut self, level: bool) {
        self.0 = (self.0 << 1 | u8::from(level)) & 3;
    }

    /// The level `characters` ago. Three or more is always low.
    fn delayed(self, present: bool, characters: u8) -> bool {
        ((self.0 & 3) << 1 | u8::from(present)) >> characters & 1 != 0
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Vsync {
    active: bool,
    /// `active`, as it was in the middle of a line: the pulse of an even interlaced field.
    delayed: bool,
    lines: u8,
    /// A row starts one pulse at most, however long the row counter equals R7.
    given_this_row: bool,
}

impl Crtc {
    /// How many registers it has.
    pub const REGISTERS: u8 = 18;

    /// An HD6845S at power-on, with every register zero.
    pub fn new() -> Self {
        Self::default()
    }

    /// An HD6845S at the top of a frame, with R0 upward set to `values`.
    pub fn with_registers(values: &[u8]) -> Self {
        Self::of_kind(Kind::Hd6845s, values)
    }

    /// A chip of either kind at the top of a frame, with R0 upward set to `values` and the rest zero.
    ///
    /// ```
    /// use bbc_micro::chips::crtc::{Crtc, Kind};
    ///
    /// // The IBM PC's 80 by 25 text screen.
    /// let cga = Crtc::of_kind(Kind::Mc6845, &[113, 80, 90, 10, 31, 6, 25, 28, 2, 7, 6, 7]);
    /// assert_eq!(cga.kind(), Kind::Mc6845);
    /// ```
    pub fn of_kind(kind: Kind, values: &[u8]) -> Self {
        let mut crtc = Self::default();
        crtc.registers.kind = kind;
        for (number, &value) in (0..16).zip(values) {
            crtc.registers.set(number, value);
        }
        crtc.start_frame();
        crtc.address = crtc.row_address;
        crtc.compare_vertical();
        crtc
    }

    /// Which maker's chip this is.
    pub fn kind(&self) -> Kind {
        self.registers.kind
    }

    /// Reads the selected register. Only the addresses can be read; all else gives 0.
    pub fn read(&mut self, register: u8) -> u8 {
        self.peek(register)
    }

    /// What [`read`](Self::read) would give.
    pub fn peek(&self, register: u8) -> u8 {
        match (register & 1, self.kind(), self.selected) {
            (1, Kind::Hd6845s, 12..=17) | (1, Kind::Mc6845, 14..=17) => {
                self.register(self.selected)
            }
            _ => 0,
        }
    }

    /// Selects a register (0), or writes the selected one (1).
    #[inline]
    pub fn write(&mut self, register: u8, value: u8) {
        if register & 1 == 0 {
            self.selected = value & 0x1F;
        } else {
            self.registers.set(self.selected, value);
            // A real chip starts VSYNC in mid-line if R7 is set to the present row.
            self.compare_vertical();
        }
    }

    /// A rising edge on LPSTB, which latches the address in R16 and R17.
    pub fn strobe_light_pen(&mut self) {
        self.registers.light_pen = self.address().to_be_bytes();
    }

    /// The value of R0 to R17, even one that the CPU cannot read; 0 for any other number.
    pub fn register(&self, number: u8) -> u8 {
        self.registers.get(number)
    }

    /// The number of the selected register.
    pub fn selected(&self) -> u8 {
        self.selected
    }

    /// The ticks so far.
    pub fn now(&self) -> u64 {
        self.now
    }

    /// The horizontal counter.
    pub fn column(&self) -> u8 {
        self.column
    }

    /// The vertical counter, in character rows.
    pub fn row(&self) -> u8 {
        self.row
    }

    /// RA0-RA4: the line within the character row.
    pub fn raster(&self) -> u8 {
        self.raster | u8::from(self.registers.interlaced_video() && self.odd_field)
    }

    /// MA0-MA13. It counts on through the borders.
    pub fn address(&self) -> u16 {
        self.address & ADDRESS_MASK
    }

    /// DISPTMG, after its skew.
    pub fn display_enabled(&self) -> bool {
        let skew = self.registers.display_skew();
        self.display_skew.delayed(self.in_display(), skew)
    }

    /// CUDISP, after its skew.
    pub fn cursor(&self) -> bool {
        let skew = self.registers.cursor_skew();
        self.cursor_skew.delayed(self.at_cursor(), skew)
    }

    /// HSYNC.
    pub fn hsync(&self) -> bool {
        self.hsync_left > 0 || self.hsync_starts()
    }

    /// VSYNC.
    pub fn vsync(&self) -> bool {
        if self.registers.interlaced_sync() && !self.odd_field {
            self.vsync.delayed
        } else {
            self.vsync.active
        }
    }

    /// Ends the present character.
    pub fn tick(&mut self) {
        self.display_skew.push(self.in_display());
        self.cursor_skew.push(self.at_cursor());
        self.follow_frame_end(1);

        if self.column == self.registers.horizontal_displayed {
            self.enter_right_border(self.address);
        }
        if self.hsync_starts() {
            self.hsync_left = self.registers.hsync_width();
        }
        self.hsync_left = self.hsync_left.saturating_sub(1);
        if self.column == self.registers.half_line_column() {
            self.vsync.delayed = self.vsync.active;
        }

        self.now = self.now.wrapping_add(1);
        if self.column == self.registers.horizontal_total {
            self.end_line();
        } else {
            self.column = self.column.wrapping_add(1);
            self.address = self.address.wrapping_add(1) & ADDRESS_MASK;
        }
    }

    /// Whether this is the first character of an HSYNC pulse.
    pub(crate) fn hsync_starts(&self) -> bool {
        self.column == self.registers.hsync_position
            && self.hsync_left == 0
            && self.registers.hsync_width() > 0
    }

    /// DISPTMG before its skew. A line's last character is never shown, whatever R1 is.
    fn in_display(&self) -> bool {
        !self.in_right_border
            && !self.in_bottom_border
            && self.column != self.registers.horizontal_displayed
            && self.column != self.registers.horizontal_total
    }

    /// CUDISP before its skew.
    fn at_cursor(&self) -> bool {
        self.cursor_lines == CursorLines::Within
            && self.address() == u16::from_be_bytes(self.registers.cursor_address)
            && self.registers.cursor_lit(self.field)
            && self.in_display()
    }

    fn on_last_raster(&self) -> bool {
        self.raster == self.registers.last_raster()
    }

    fn on_last_line(&self) -> bool {
        self.row == self.registers.vertical_total && self.on_last_raster() && !self.first_of_pair()
    }

    /// Whether the row counter will stay as it is when this row ends.
    fn first_of_pair(&self) -> bool {
        self.registers.counts_rows_in_pairs() && !self.second_of_pair
    }

    /// Tells the end-of-frame logic that some characters of this line have ended.
    #[inline]
    fn follow_frame_end(&mut self, characters: u32) {
        let adjust = self.registers.vertical_adjust;
        self.frame_end
            .end_characters(characters, self.on_last_line(), adjust);
    }

    /// The column has reached R1, at `address`. On a row's last raster, that is where the next row
    /// starts. So a row in which the column never reaches R1 is shown again.
    fn enter_right_border(&mut self, address: u16) {
        self.in_right_border = true;
        if self.on_last_raster() {
            self.row_address = address & ADDRESS_MASK;
        }
    }

    fn end_line(&mut self) {
        self.column = 0;
        self.in_right_border = false;
        self.past_first_line = true;

        if self.vsync.active {
            self.vsync.lines = self.vsync.lines.wrapping_add(1) & 0x0F;
            self.vsync.active = self.vsync.lines != self.registers.vsync_width();
        }
        if self.raster == self.registers.counted(self.registers.cursor_end) {
            self.cursor_lines = match self.kind() {
                Kind::Hd6845s => CursorLines::Below,
                Kind::Mc6845 => CursorLines::Above,
            };
        }

        // The adjust lines are all one row, R4 + 1, in which the raster counter passes R9.
        if self.on_last_raster() && !self.frame_end.in_adjust() {
            if self.first_of_pair() {
                self.second_of_pair = true;
                self.restart_rasters();
            } else {
                self.start_row(self.row.wrapping_add(1));
            }
        } else if self.registers.horizontal_total != 0 {
            // With one-character lines a real chip's raster counter stands still.
            let next = self.raster.wrapping_add(1 << self.registers.raster_shift());
            self.raster = self.registers.counted(next);
        }

        let interlace_adds_a_line = self.registers.interlaced_sync() && self.field & 1 != 0;
        if self.frame_end.end_line(interlace_adds_a_line) {
            self.start_frame();
        }
        self.address = self.row_address;
        self.compare_vertical();
    }

    fn start_row(&mut self, row: u8) {
        self.row = row & ROW_MASK;
        self.second_of_pair = false;
        self.vsync.given_this_row = false;
        self.restart_rasters();
    }

    fn restart_rasters(&mut self) {
        self.raster = 0;
        // Only R11 ends the MC6845's cursor, so one that it has not ended goes on into this row.
        if self.kind() == Kind::Hd6845s {
            self.cursor_lines = CursorLines::Above;
        }
    }

    fn start_frame(&mut self) {
        self.start_row(0);
        self.row_address = u16::from_be_bytes(self.registers.start_address);
        self.odd_field = self.field & 1 != 0;
        self.in_bottom_border = false;
        self.past_first_line = false;
    }

    /// The comparisons that act as soon as a counter or a register changes.
    fn compare_vertical(&mut self) {
        // A frame's first line is shown even when R6 is 0. Fields are counted here, so both
        // interlace and the cursor's blink stop when R6 is beyond the frame.
        let at_bottom = self.row == self.registers.vertical_displayed && self.past_first_line;
        if at_bottom && !self.in_bottom_border {
            self.in_bottom_border = true;
            self.field = self.field.wrapping_add(1);
        }
        if self.row == self.registers.vsync_position && !self.vsync.given_this_row {
            self.vsync.given_this_row = true;
            if !self.vsync.active {
                self.vsync.active = true;
                self.vsync.lines = 0;
            }
        }
        if self.cursor_lines == CursorLines::Above
            && self.raster == self.registers.counted(self.registers.cursor_start)
        {
            self.cursor_lines = CursorLines::Within;
        }
    }
}

stored!(struct Crtc {
    now: "now", registers: "registers", selected: "selected", column: "column", raster: "raster",
    row: "row", second_of_pair: "second_of_pair",
    field: "field", odd_field: "odd_field", frame_end: "frame_end", address: "address",
    row_address: "row_address", in_right_border: "in_right_border",
    in_bottom_border: "in_bottom_border", past_first_line: "past_first_line",
    cursor_lines: "cursor_lines", display_skew: "display_skew", cursor_skew: "cursor_skew",
    hsync_left: "hsync_left", vsync: "vsync",
});
stored!(enum CursorLines { Above: "Above", Within: "Within", Below: "Below" });
stored!(struct Vsync {
    active: "active", delayed: "delayed", lines: "lines", given_this_row: "given_this_row",
});
