//! Many cycles at once. Each step is the longest of these that is sure to match ticking:
//!
//! 1. whole lines that are all alike;
//! 2. a span of one line, in which the picture comes from one source and then stops;
//! 3. one tick, for the cursor, half a character, or an odd mixture of teletext and bitmap.

use super::address::ends_are_teletext;
use super::circuit::Circuit;
use super::deferred::Deferred;
use super::paint::{Painter, TELETEXT_DELAY};

/// In cycles. A sync leaves the monitor willing to wait for longer than this for the next.
const LONGEST_AFTER_HSYNC: u32 = 128;

/// Where a run of characters gets its pixels.
enum Source {
    Black,
    Bitmap,
    Teletext,
}

/// Some cycles of one line, of which only the last may change a vertical signal.
#[derive(Clone, Copy)]
struct Span {
    cycles: u32,
    /// After how many of them HSYNC makes the beam fly back, if it does.
    hsync: Option<u32>,
}

impl Span {
    /// The cycles for which the beam goes straight on.
    fn straight(self) -> u32 {
        self.hsync.unwrap_or(self.cycles)
    }

    fn cut_to(self, cycles: u32) -> Self {
        let hsync = self.hsync.filter(|&it| it <= cycles);
        Self { cycles, hsync }
    }
}

impl Circuit {
    /// Runs without drawing until `cycle` or the end of the field.
    pub(super) fn skip_field_to(&mut self, cycle: u64, deferred: &mut Deferred) {
        let fields = self.monitor.fields;
        while self.now < cycle && self.monitor.fields == fields {
            let limit = self.cycles_allowed(cycle);
            match self.plain_lines(limit) {
                0 => self.pass(self.span(limit), deferred),
                lines => self.pass_lines(lines),
            }
        }
    }

    /// Draws until `cycle` or the end of the field.
    pub(super) fn draw_field_to(&mut self, cycle: u64, painter: &mut Painter) {
        let fields = self.monitor.fields;
        while self.now < cycle && self.monitor.fields == fields {
            painter.deferred.make_writes_by(self.now, self);
            let limit = self.cycles_allowed(cycle);
            let aligned = self.phase() == 0 && !self.ula.in_cursor();
            if aligned && (self.draw_lines(limit, painter) || self.draw_span(limit, painter)) {
                self.ula.unload();
            } else {
                self.tick(painter.ram, Some(painter.frame));
            }
        }
    }

    /// The cycles to `cycle`, or to the monitor's next deadline if that is sooner.
    #[inline]
    fn cycles_allowed(&self, cycle: u64) -> u32 {
        let realignment = self.monitor.realignment().filter(|&due| due > self.now);
        let end = cycle.min(realignment.unwrap_or(self.monitor.field_deadline()));
        end.saturating_sub(self.now).clamp(1, u16::MAX.into()) as u32
    }

    /// The whole lines, within `limit` cycles, that are plain to both the CRTC and the monitor.
    #[inline(always)]
    fn plain_lines(&self, limit: u32) -> u32 {
        if !self.crtc.may_start_plain_line() || self.phase() != 0 {
            return 0;
        }
        let shape = self.crtc.line_shape();
        let cycles = shape.length << self.clock_shift();
        if limit < cycles || shape.hsync_width == 0 {
            return 0;
        }
        let lines = self.crtc.plain_lines();
        if lines == 0 {
            return 0;
        }
        let last_hsync = self.hsync(shape.length - shape.hsync_position);
        let to_next = (shape.hsync_position + 1) << self.clock_shift();
        if self.monitor.is_locked(last_hsync, to_next) {
            lines.min(limit / cycles)
        } else {
            0
        }
    }

    /// No plain line ends a frame, so a start address can go on waiting.
    #[inline]
    fn pass_lines(&mut self, lines: u32) {
        let cycles = (lines * self.crtc.line_shape().length) << self.clock_shift();
        self.now += u64::from(cycles);
        self.crtc.skip_lines(lines);
        self.monitor.beam = self.monitor.beam.down(lines);
        self.follow_vsync(false);
    }

    /// The longest span within `limit` cycles.
    #[inline(always)]
    fn span(&self, limit: u32) -> Span {
        let to_cycles = |characters: u32| (characters << self.clock_shift()) - self.phase();
        let cycles = to_cycles(self.crtc.until_vertical_change()).min(limit);
        let unsynced = cycles.min(self.monitor.line_deadline());
        let hsync = (self.crtc.until_hsync().map(to_cycles)).filter(|&it| it <= unsynced);
        let cycles = hsync.map_or(unsynced, |it| cycles.min(it + LONGEST_AFTER_HSYNC));
        Span { cycles, hsync }
    }

    /// Whatever is to be painted in the span must have been.
    #[inline(always)]
    fn pass(&mut self, span: Span, deferred: &mut Deferred) {
        let end = self.now + u64::from(span.cycles);
        deferred.make_writes_by(end - 1, self);
        let vsync = self.crtc.vsync();
        let characters = (self.phase() + span.cycles) >> self.clock_shift();
        if characters > 0 {
            self.crtc.skip_characters(characters);
        }
        self.now = end;
        if let Some(cycles) = span.hsync {
            self.monitor.advance(cycles, Some(self.hsync(1)));
        }
        (self.monitor).advance(span.cycles - span.hsync.unwrap_or(0), None);
        self.follow_vsync(vsync);
    }

    /// The source of the next `count` characters, if it is a simple one. `enabled` is DISPTMG.
    #[inline]
    fn source(&self, count: u32, enabled: bool) -> Option<Source> {
        let addressing = ends_are_teletext(self.crtc.address(), count);
        let unfed = addressing == [false; 2] || (!enabled && self.crtc.in_bottom_border());
        if unfed && self.teletext_latch == 0 && self.saa5050.is_idle() {
            let shown = enabled && !self.shows_teletext();
            Some(if shown { Source::Bitmap } else { Source::Black })
        } else {
            let usual = addressing == [true; 2] && self.shows_teletext() && self.now & 1 == 0;
            usual.then_some(Source::Teletext)
        }
    }

    /// Draws some whole lines, if it can.
    fn draw_lines(&mut self, limit: u32, painter: &mut Painter) -> bool {
        let plain = self.plain_lines(limit);
        let mut left = plain;
        while left > 0
            && let Some(lines) = self.draw_lines_of_row(left, painter)
        {
            self.pass_lines(lines);
            painter.deferred.make_writes_by(self.now, self);
            left -= lines;
        }
        left < plain
    }

    /// Paints up to `lines` plain lines, and gives how many. In the border they may be of many rows.
    #[inline(always)]
    fn draw_lines_of_row(&mut self, mut lines: u32, painter: &mut Painter) -> Option<u32> {
        let shape = self.crtc.line_shape();
        let enabled = !self.crtc.in_bottom_border();
        if enabled {
            lines = lines.min(self.crtc.plain_lines_without_cursor());
        }
        // The picture must be over before the beam flies back.
        let ends_within = |delay| shape.displayed + delay <= shape.hsync_position;
        match (self.source(shape.length, enabled), shape.display_skew) {
            _ if lines == 0 => return None,
            (Some(Source::Black), _) => {}
            (Some(Source::Bitmap), 0) if ends_within(0) => {
                // The palette may change in the last line's border.
                let shift = self.clock_shift();
                let border = (shape.length - shape.displayed) << shift;
                let unchanged = painter.deferred.next_write().saturating_sub(self.now);
                if unchanged < u64::from(lines * shape.length) << shift {
                    lines = lines.min((unchanged as u32 + border) / (shape.length << shift));
                }
                if lines == 0 {
                    return None;
                }
                self.draw_bitmap_lines(lines, shape.displayed, painter);
            }
            (Some(Source::Teletext), 1)
                if enabled
                    && self.clock_shift() == 1
                    && ends_within(TELETEXT_DELAY as u32)
                    && shape.displayed > 0
                    && self.saa5050.is_idle() =>
            {
                lines = lines.min(self.saa5050.rest_of_row().into());
                self.draw_teletext_lines(lines, painter);
            }
            _ => return None,
        }
        Some(lines)
    }

    /// Draws some whole characters of this line, if it can.
    fn draw_span(&mut self, limit: u32, painter: &mut Painter) -> bool {
        let (shift, enabled) = (self.clock_shift(), self.crtc.display_enabled());
        let span = self.span(limit);
        let steady = self.crtc.steady_characters() << shift;
        let mut cycles = steady.min(span.cycles) >> shift << shift;
        let shown = cycles.min(span.straight() >> shift << shift);
        if shown == 0 {
            return false;
        }
        if shown == steady && self.crtc.is_blank_after_steady() {
            cycles = span.cycles >> shift << shift;
        } else if enabled {
            cycles = shown;
        }
        match self.source(cycles >> shift, enabled) {
            Some(Source::Black) => {}
            Some(Source::Bitmap) => self.draw_bitmap_span(shown >> shift, painter),
            Some(Source::Teletext) if shown >= 2 => {
                cycles = shown & !1;
                self.draw_teletext_span(cycles / 2, enabled, painter);
            }
            _ => return false,
        }
        self.pass(span.cut_to(cycles), painter.deferred);
        true
    }
}
