//! Many ticks at once: along a line, or down a run of lines that are all alike.

use super::registers::{ADDRESS_MASK, ROW_MASK};
use super::{Crtc, CursorLines, Kind, MOST_JUMPS_AHEAD, Skew};

impl Crtc {
    /// Jumps to the state that ticking until `tick` would reach.
    pub fn advance_to(&mut self, tick: u64) {
        while self.now < tick {
            self.jump(tick - self.now);
        }
    }

    /// A tick before which [`vsync`](Self::vsync) does not change. The other outputs change all
    /// the time: tick the chip to follow those.
    pub fn next_event(&self) -> Option<u64> {
        Some(self.next_vsync_change(MOST_JUMPS_AHEAD))
    }

    pub(crate) fn next_vsync_change(&self, jumps: usize) -> u64 {
        let vsync = self.vsync();
        self.look_ahead(jumps, |later| later.vsync() != vsync)
    }

    /// The tick at which a change of a vertical signal makes `reached` true, or an earlier tick if
    /// that is more than `jumps` jumps away.
    pub(super) fn look_ahead(&self, jumps: usize, reached: impl Fn(&Self) -> bool) -> u64 {
        let mut later = self.clone();
        for _ in 0..jumps {
            later.jump(u64::MAX);
            if reached(&later) {
                break;
            }
        }
        later.now
    }

    /// Goes on by 1 to `limit` ticks, of which only the last may change a vertical signal.
    fn jump(&mut self, limit: u64) {
        let line = u64::from(self.registers.line_length());
        match self.plain_lines() {
            lines @ 1.. if limit >= line => {
                self.skip_lines((limit / line).min(lines.into()) as u32)
            }
            _ => self.skip_characters(limit.min(self.until_vertical_change().into()) as u32),
        }
    }

    /// The characters before the horizontal counter is at `column`.
    pub(super) fn before(&self, column: u8) -> u32 {
        column.wrapping_sub(self.column).into()
    }

    /// The characters until the horizontal counter is next zero, by R0 or by overflow.
    pub(super) fn rest_of_line(&self) -> u32 {
        let total = self.before(self.registers.horizontal_total);
        total.min(self.before(u8::MAX)) + 1
    }

    /// The characters up to the end of the line, or to its middle if VSYNC may change there.
    #[inline]
    pub(crate) fn until_vertical_change(&self) -> u32 {
        if self.vsync.delayed == self.vsync.active {
            return self.rest_of_line();
        }
        let half = self.before(self.registers.half_line_column()) + 1;
        half.min(self.rest_of_line())
    }

    /// The characters from here that are in the display, before skew.
    pub(super) fn rest_of_display(&self) -> u32 {
        if self.in_right_border || self.in_bottom_border {
            return 0;
        }
        let displayed = self.before(self.registers.horizontal_displayed);
        displayed.min(self.before(self.registers.horizontal_total))
    }

    /// The characters before the address is the cursor's, if it is lit and in this line's display.
    pub(super) fn before_cursor(&self) -> Option<u32> {
        let cursor = u16::from_be_bytes(self.registers.cursor_address);
        let distance = u32::from(cursor.wrapping_sub(self.address) & ADDRESS_MASK);
        let shown = distance < self.rest_of_display() && self.registers.cursor_lit(self.field);
        shown.then_some(distance)
    }

    /// Does the work of `count` ticks: at least one, and no more than the rest of the line.
    pub(crate) fn skip_characters(&mut self, count: u32) {
        let displayed = self.rest_of_display();
        let cursor = match self.cursor_lines {
            CursorLines::Within => self.before_cursor(),
            _ => None,
        };
        let mut remember = |character| {
            self.display_skew.push(character < displayed);
            self.cursor_skew.push(cursor == Some(character));
        };
        if count > 1 {
            remember(count - 2);
        }
        remember(count - 1);

        self.follow_frame_end(count);

        let to_border = self.before(self.registers.horizontal_displayed);
        if to_border < count {
            self.enter_right_border(self.address.wrapping_add(to_border as u16));
        }
        let to_hsync = self.before(self.registers.hsync_position);
        let mut hsync_end = u32::from(self.hsync_left);
        if (hsync_end..count).contains(&to_hsync) {
            hsync_end = to_hsync + u32::from(self.registers.hsync_width());
        }
        self.hsync_left = hsync_end.saturating_sub(count) as u8;
        if self.before(self.registers.half_line_column()) < count {
            self.vsync.delayed = self.vsync.active;
        }

        self.now = self.now.wrapping_add(count.into());
        if self.before(self.registers.horizontal_total) < count {
            self.end_line();
        } else {
            self.column = self.column.wrapping_add(count as u8);
            self.address = self.address.wrapping_add(count as u16) & ADDRESS_MASK;
        }
    }

    /// Whether the raster counter will reach R9 without wrapping, and the row end there.
    pub(super) fn in_ordinary_row(&self) -> bool {
        self.raster == self.registers.counted(self.raster)
            && self.raster <= self.registers.last_raster()
            && self.registers.horizontal_total != 0
            && !self.frame_end.rows_are_over()
    }

    /// The lines of an ordinary row from this one on.
    pub(super) fn rest_of_row(&self) -> u32 {
        let rasters = self.registers.last_raster() - self.raster;
        u32::from(rasters >> self.registers.raster_shift()) + 1
    }

    pub(super) fn lines_per_row(&self) -> u32 {
        u32::from(self.registers.last_raster() >> self.registers.raster_shift()) + 1
    }

    /// How many whole lines from here are plain, and so can be skipped by arithmetic. A plain line
    /// runs from column 0 to R0, and no pulse or skew reaches from it into the next. Only the end of
    /// the last may change a vertical signal.
    pub(crate) fn plain_lines(&self) -> u32 {
        // The arithmetic below knows only the HD6845S's rows and cursor.
        if self.column != 0 || self.kind() != Kind::Hd6845s {
            return 0;
        }
        let registers = &self.registers;
        let hsync_end = u32::from(registers.hsync_position) + u32::from(registers.hsync_width());
        let self_contained = u32::from(registers.horizontal_displayed) + 4
            <= registers.line_length()
            && hsync_end <= registers.line_length();
        let nothing_left_over = self.hsync_left == 0
            && !self.in_right_border
            && !self.vsync.active
            && !self.vsync.delayed
            && self.display_skew == Skew::LOW
            && self.cursor_skew == Skew::LOW
            && self.address == self.row_address
            && self.frame_end == Default::default();
        // R6 = 0 takes effect after one line, not at the start of a row.
        let border_waiting = self.row == registers.vertical_displayed && !self.in_bottom_border;
        if !self_contained || !nothing_left_over || border_waiting || !self.in_ordinary_row() {
            return 0;
        }

        // The whole rows between this one and the next to match `register`.
        let between = |register: u8| register.wrapping_sub(self.row).wrapping_sub(1) & ROW_MASK;
        let to_row = |rows: u8| self.rest_of_row() + u32::from(rows) * self.lines_per_row();
        let to_last_line = to_row(registers.vertical_total.wrapping_sub(self.row) & ROW_MASK) - 1;
        let rows = between(registers.vertical_displayed).min(between(registers.vsync_position));
        to_row(rows).min(to_last_line)
    }

    /// Does the work of `count` whole lines: at least one, and no more than are plain.
    pub(crate) fn skip_lines(&mut self, count: u32) {
        let ticks = count * self.registers.line_length();
        self.now = self.now.wrapping_add(ticks.into());
        self.past_first_line = true;

        let mut lines = count;
        if let Some(beyond) = count.checked_sub(self.rest_of_row()) {
            let rows = beyond / self.lines_per_row() + 1;
            lines = beyond % self.lines_per_row();
            let characters = rows * u32::from(self.registers.horizontal_displayed);
            self.row_address = self.row_address.wrapping_add(characters as u16) & ADDRESS_MASK;
            self.address = self.row_address;
            self.start_row(self.row.wrapping_add(rows as u8));
        }

        let passed = self.raster..self.raster + ((lines as u8) << self.registers.raster_shift());
        let passes = |raster| passed.contains(&self.registers.counted(raster));
        if passes(self.registers.cursor_end) {
            self.cursor_lines = CursorLines::Below;
        } else if passes(self.registers.cursor_start) && self.cursor_lines == CursorLines::Above {
            self.cursor_lines = CursorLines::Within;
        }
        self.raster = passed.end;
        self.compare_vertical();
    }
}
