//! What the outputs are about to do, for a renderer that draws many characters at once.

use super::registers::ROW_MASK;
use super::{ADDRESS_MASK, Crtc, CursorLines, Kind, Skew};

/// The layout of a line, in characters.
pub(crate) struct LineShape {
    pub length: u32,
    pub displayed: u32,
    pub display_skew: u8,
    pub hsync_position: u32,
    pub hsync_width: u32,
    /// What the raster counter gains from one line to the next.
    pub raster_step: u8,
}

/// Bounds on the addresses that are put out before tick `until`, outside the bottom border.
pub(crate) struct Addresses {
    pub until: u64,
    pub first: u16,
    /// How many addresses from `first` there are.
    pub count: u32,
    /// How many of those may come with DISPTMG.
    pub displayed: u32,
}

/// Bounds on all the addresses that will be put out outside the bottom border, for as long as no
/// register is written.
pub(crate) struct Reach {
    pub first: u16,
    /// How many addresses from `first` the present frame may reach.
    pub this_frame: u32,
    /// How many from the start address each later one may.
    pub later_frames: u32,
}

impl Crtc {
    pub(crate) fn start_address(&self) -> u16 {
        u16::from_be_bytes(self.registers.start_address)
    }

    /// Writes R12 and R13, and leaves the same register selected.
    pub(crate) fn set_start_address(&mut self, address: u16) {
        self.registers.start_address = (address & ADDRESS_MASK).to_be_bytes();
    }

    pub(crate) fn characters_per_row(&self) -> u32 {
        self.lines_per_row() * self.registers.line_length()
    }

    /// A quick test that rules out most lines that are not [plain](Self::plain_lines).
    #[inline]
    pub(crate) fn may_start_plain_line(&self) -> bool {
        self.column == 0 && !self.on_last_line()
    }

    #[inline]
    pub(crate) fn line_shape(&self) -> LineShape {
        LineShape {
            length: self.registers.line_length(),
            displayed: self.registers.horizontal_displayed.into(),
            display_skew: self.registers.display_skew(),
            hsync_position: self.registers.hsync_position.into(),
            hsync_width: self.registers.hsync_width().into(),
            raster_step: 1 << self.registers.raster_shift(),
        }
    }

    pub(crate) fn in_bottom_border(&self) -> bool {
        self.in_bottom_border
    }

    /// Whether DISPTMG is high, or will be before this line ends.
    pub(crate) fn displays_more_of_line(&self) -> bool {
        self.display_enabled() || self.rest_of_display() > 0
    }

    /// Whether successive fields take turns at the odd and the even rasters.
    pub(crate) fn alternates_rasters(&self) -> bool {
        self.registers.interlaced_video()
            && self.registers.vertical_displayed <= self.registers.vertical_total
    }

    /// The characters up to the end of the next that starts HSYNC, if the line lasts so long.
    #[inline]
    pub(crate) fn until_hsync(&self) -> Option<u32> {
        let before = self.before(self.registers.hsync_position);
        (before >= self.hsync_left.into() && self.registers.hsync_width() > 0).then_some(before + 1)
    }

    /// Whether DISPTMG and CUDISP stay low from the end of the
    /// [steady characters](Self::steady_characters) to the end of the line.
    #[inline]
    pub(crate) fn is_blank_after_steady(&self) -> bool {
        self.registers.display_skew() == 0
            && (self.cursor_lines != CursorLines::Within || self.before_cursor().is_none())
    }

    /// For how many characters of this line DISPTMG stays as it is and CUDISP is low.
    #[inline]
    pub(crate) fn steady_characters(&self) -> u32 {
        if self.cursor_skew != Skew::LOW {
            return 0;
        }
        let displayed = self.rest_of_display();
        let skew = self.registers.display_skew();
        let level = displayed > 0;
        let steady = if (1..=skew.min(2)).any(|ago| self.display_skew.delayed(level, ago) != level)
        {
            1
        } else if level {
            displayed
        } else {
            self.rest_of_line()
        };
        match (self.cursor_lines, self.before_cursor()) {
            (CursorLines::Within, Some(distance)) => steady.min(distance),
            _ => steady,
        }
    }

    /// How many of the coming plain lines are in this row and clear of the cursor.
    pub(crate) fn plain_lines_without_cursor(&self) -> u32 {
        let start = self.registers.counted(self.registers.cursor_start);
        let rest = self.rest_of_row();
        match (self.before_cursor(), self.cursor_lines) {
            (Some(_), CursorLines::Within) => 0,
            (Some(_), CursorLines::Above) => {
                let rasters = start.wrapping_sub(self.raster);
                rest.min((rasters >> self.registers.raster_shift()).into())
            }
            _ => rest,
        }
    }

    /// The addresses of the rest of this row and of up to `more_rows` after it, or of as much of
    /// that as is easy to foresee.
    pub(crate) fn coming_addresses(&self, more_rows: u32, jumps: usize) -> Addresses {
        let skew_pending = self.display_skew != Skew::LOW;
        if self.in_bottom_border && !skew_pending {
            return Addresses {
                until: self.look_ahead(jumps, |later| !later.in_bottom_border),
                first: 0,
                count: 0,
                displayed: 0,
            };
        }

        let shape = self.line_shape();
        let column = u32::from(self.column);
        let rest_of_line = self.rest_of_line();
        let display_end = column + self.rest_of_display() + u32::from(shape.display_skew);
        let first = self.address.wrapping_sub(self.column.into()) & ADDRESS_MASK;
        let repeats = first == self.row_address && column < shape.length && self.in_ordinary_row();
        let mut later_lines = if repeats { self.rest_of_row() - 1 } else { 0 };
        let plain_rows = self.plain_lines().saturating_sub(later_lines + 1) / self.lines_per_row();
        let more_rows = more_rows.min(plain_rows);
        later_lines += more_rows * self.lines_per_row();
        let before_last_row = more_rows * shape.displayed;
        let count = column + rest_of_line;
        let mut displayed = shape.displayed + u32::from(shape.display_skew);
        if skew_pending || !self.in_right_border {
            displayed = displayed.max(display_end);
        }
        Addresses {
            until: (self.now).wrapping_add((rest_of_line + later_lines * shape.length).into()),
            first,
            count: before_last_row + count,
            displayed: before_last_row + displayed.min(count),
        }
    }

    /// `None` if the counters are in too odd a state to say.
    pub(crate) fn reach(&self) -> Option<Reach> {
        // After row R4, the address still moves on whenever the raster counter passes R9: on up to
        // three lines around the adjust, and three times in its 32 lines.
        const MOST_ROWS_IN_ADJUST: u32 = 6;
        let registers = &self.registers;
        let first = self.address.wrapping_sub(self.column.into()) & ADDRESS_MASK;
        let gained = self.row_address.wrapping_sub(first) & ADDRESS_MASK;
        let is_usual = self.kind() == Kind::Hd6845s
            && registers.horizontal_total >= self.column.max(4)
            && gained <= registers.horizontal_displayed.into();
        let characters = |row: u8, to_last_row: u32| {
            let to_border = match registers.vertical_displayed.wrapping_sub(row) & ROW_MASK {
                0 => u32::MAX,
                rows => rows.into(),
            };
            let rows = to_border.min(to_last_row + 1) + MOST_ROWS_IN_ADJUST;
            rows * u32::from(registers.horizontal_displayed) + registers.line_length()
        };
        let to_last_row = match self.frame_end.rows_are_over() {
            true => 0,
            false if self.on_last_line() && self.column >= 2 => u32::from(ROW_MASK) + 1,
            false => (registers.vertical_total.wrapping_sub(self.row) & ROW_MASK).into(),
        };
        let is_over = self.in_bottom_border && self.display_skew == Skew::LOW;
        is_usual.then(|| Reach {
            first: if is_over { 0 } else { first },
            this_frame: if is_over {
                0
            } else {
                characters(self.row, to_last_row)
            },
            later_frames: characters(0, registers.vertical_total.into()),
        })
    }
}
