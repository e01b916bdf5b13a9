//! Deciding that a frame is over.
//!
//! The chip takes the first four characters of a line to decide whether it is the frame's last, so
//! a register that is written later in the line has no effect on it. `tests/frame_end.rs` has each
//! case. With R5 at 1, and an interlaced field that is owed a line:
//!
//! ```text
//! character         0         1         2         3           4 to R0
//! sampled                     R4, R9    R5                    R8, as the line ends
//! end of row R4     Rows      Rows      Adjust    Adjust      Adjust
//! adjust line 1     Adjust    Adjust    Adjust    AdjustOver  LastLine
//! interlace's line  InterlaceLine, throughout
//! ```

use super::registers::RASTER_MASK;

/// How far a frame has got. It goes through these in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    /// R4 and R9 have not yet matched.
    Rows,
    /// They have, and the count of adjust lines has not yet matched R5.
    Adjust,
    /// R5 has just matched. A line that ends with this character is still in time to be the last.
    AdjustOver,
    /// The frame ends with this line, unless interlace adds one.
    LastLine,
    /// The line that interlace adds to every other frame.
    InterlaceLine,
}

/// Whether the present character is the first, second or third since a line began: a bit for each.
///
/// The column counter will not do. The count goes on into the next line when lines are short, so
/// that one character can be the first of its own line and the third of the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Position(u8);

impl Position {
    const FIRST: u8 = 0b001;
    const SECOND: u8 = 0b010;
    const THIRD: u8 = 0b100;

    fn is(self, character: u8) -> bool {
        self.0 & character != 0
    }

    fn after(self, characters: u32) -> Self {
        Self(self.0 << characters.min(3) & 0b111)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct FrameEnd {
    phase: Phase,
    /// Which line of the adjust this is, from 1 to 32; or 0 before the adjust.
    adjust_line: u8,
    /// R5 was not 0 when it was sampled, so the next line is the first of the adjust.
    adjust_is_next: bool,
    position: Position,
}

impl Default for FrameEnd {
    fn default() -> Self {
        Self {
            phase: Phase::Rows,
            adjust_line: 0,
            adjust_is_next: false,
            position: Position(Position::FIRST),
        }
    }
}

impl FrameEnd {
    /// Whether R4 and R9 have matched in this frame.
    pub fn rows_are_over(&self) -> bool {
        self.phase != Phase::Rows
    }

    /// Whether the adjust lines have begun.
    pub fn in_adjust(&self) -> bool {
        self.adjust_line > 0
    }

    /// Ends `count` characters of one line. `on_last_line` says that the counters equal R4 and R9,
    /// and `adjust` is R5.
    #[inline(always)]
    pub fn end_characters(&mut self, count: u32, on_last_line: bool, adjust: u8) {
        if on_last_line || self.rows_are_over() {
            for character in 0..count.min(4) {
                self.end_character(self.position.after(character), on_last_line, adjust);
            }
        }
        self.position = self.position.after(count);
    }

    #[inline(always)]
    fn end_character(&mut self, position: Position, on_last_line: bool, adjust: u8) {
        let samples_r5 = position.is(Position::THIRD)
            && !matches!(self.phase, Phase::Rows | Phase::InterlaceLine);
        self.adjust_is_next |= samples_r5 && adjust != 0 && !self.in_adjust();
        self.phase = match self.phase {
            Phase::Rows if position.is(Position::SECOND) && on_last_line => Phase::Adjust,
            Phase::Adjust if samples_r5 && self.adjust_line & RASTER_MASK == adjust => {
                Phase::AdjustOver
            }
            Phase::AdjustOver => Phase::LastLine,
            phase => phase,
        };
    }

    /// Ends a line whose characters have all ended, and says whether that ends the frame.
    pub fn end_line(&mut self, interlace_adds_a_line: bool) -> bool {
        self.position.0 |= Position::FIRST;
        match self.phase {
            Phase::Rows => return false,
            _ if core::mem::take(&mut self.adjust_is_next) => self.adjust_line = 1,
            Phase::Adjust if self.in_adjust() => {
                self.adjust_line = (self.adjust_line & RASTER_MASK) + 1;
            }
            Phase::Adjust | Phase::AdjustOver => {}
            Phase::LastLine if interlace_adds_a_line => self.phase = Phase::InterlaceLine,
            Phase::LastLine | Phase::InterlaceLine => {
                (self.phase, self.adjust_line) = (Phase::Rows, 0);
            }
        }
        !self.rows_are_over()
    }
}

stored!(struct FrameEnd {
    phase: "phase", adjust_line: "adjust_line", adjust_is_next: "adjust_is_next",
    position: "position",
});
stored!(enum Phase {
    Rows: "Rows", Adjust: "Adjust", AdjustOver: "AdjustOver", LastLine: "LastLine",
    InterlaceLine: "InterlaceLine",
});
