//! The RAM that the beam is about to read, in which a write must wait for the picture to catch up.
//!
//! A window's end costs an event, and a write inside it costs more. So it grows while nothing is
//! written there: from one row to many, and then to all that the CRTC can reach, which has no end.

use super::Video;
use super::address::{Ram, ends_are_teletext};

/// At this size a window is still too short to cross the teletext addresses unseen.
const MOST_ROWS_AHEAD: u32 = 24;
/// The engines are slow while zero page or the stack is guarded.
const LOW_PAGES: u128 = 0b11;

#[derive(Clone, Default)]
pub(super) struct Window {
    /// The pages that may be read before CRTC tick `end`.
    pages: u128,
    end: u64,
    /// How many rows the next window may take in after its first.
    rows_ahead: u32,
    /// If it is endless, the lowest and highest addresses at which later frames may start.
    starts: Option<(u16, u16)>,
}

impl Window {
    /// The CRTC tick at which it must be planned again.
    pub fn end(&self) -> u64 {
        self.end
    }

    /// For when the CRTC will no longer do what was foreseen.
    pub fn expire(&mut self) {
        self.end = 0;
    }
}

impl Video {
    /// A bit for each page of RAM that the beam may read before `next_event`. Like that, it may
    /// change with any call that takes `&mut self`, but for a quiet write.
    pub fn fetch_window(&self) -> u128 {
        self.window.pages
    }

    /// Something is about to be written in the window at `cycle`, which is before `next_event`.
    /// Draws the whole rows that the beam has passed by then, and leaves a window of one row.
    /// Says whether it was any wider.
    #[inline]
    pub fn narrow_window(&mut self, cycle: u64, ram: &Ram) -> bool {
        let is_wide = self.window.rows_ahead > 1;
        if is_wide {
            self.draw_rows_before(cycle, ram);
        }
        is_wide
    }

    fn draw_rows_before(&mut self, cycle: u64, ram: &Ram) {
        loop {
            let row = self.circuit.crtc.characters_per_row() << self.circuit.clock_shift();
            let rows = cycle.saturating_sub(self.circuit.now) / u64::from(row);
            self.plan_rows(rows.saturating_sub(1).min(MOST_ROWS_AHEAD.into()) as u32);
            let Some(end_of_row) = self.next_event().filter(|&event| event <= cycle) else {
                break;
            };
            self.window.end = u64::MAX;
            self.advance_to(end_of_row, ram);
        }
        self.window.rows_ahead = 1;
    }

    /// Whether the window would still hold if later frames began at `address`.
    #[inline(always)]
    pub(super) fn window_allows_start(&self, address: u16) -> bool {
        (self.window.starts).is_none_or(|(low, high)| (low..=high).contains(&address))
    }

    /// Widens an endless window for a new start address. One of rows ends before that is used.
    pub(super) fn follow_start_address(&mut self) {
        if !self.window_allows_start(self.circuit.crtc.start_address()) {
            self.plan_window();
        }
    }

    pub(super) fn plan_window(&mut self) {
        let rows = self.window.rows_ahead;
        if !self.painting {
            (self.window.pages, self.window.end) = (0, u64::MAX);
            self.window.starts = None;
        } else if rows <= MOST_ROWS_AHEAD || self.plan_endless().is_none() {
            self.plan_rows(rows.min(MOST_ROWS_AHEAD));
            self.window.rows_ahead = (MOST_ROWS_AHEAD + 1).min(rows * 2 + 1);
        }
    }

    fn plan_rows(&mut self, more_rows: u32) {
        let coming = (self.circuit.crtc).coming_addresses(more_rows, self.jumps_ahead);
        // The teletext latch takes bytes from the border too.
        let count = match ends_are_teletext(coming.first, coming.count) {
            [false, false] => coming.displayed,
            _ => coming.count,
        };
        let window = &mut self.window;
        window.pages = self.circuit.wrap.pages(coming.first, count);
        (window.end, window.starts) = (coming.until, None);
    }

    /// An endless window only grows, as an effect that moves the start address soon moves it back.
    fn plan_endless(&mut self) -> Option<()> {
        let crtc = &self.circuit.crtc;
        let reach = crtc.reach().filter(|_| self.deferred.is_empty())?;
        let start = crtc.start_address();
        let (low, high) = self.window.starts.unwrap_or((start, start));
        let (low, high) = (low.min(start), high.max(start));
        let pages = self.bitmap_pages(reach.first, reach.this_frame)?
            | self.bitmap_pages(low, u32::from(high - low) + reach.later_frames)?;
        let window = &mut self.window;
        window.pages = pages | window.starts.map_or(0, |_| window.pages);
        (window.end, window.starts) = (u64::MAX, Some((low, high)));
        Some(())
    }

    /// The pages of some characters, if they are fit for an endless window.
    fn bitmap_pages(&self, first: u16, count: u32) -> Option<u128> {
        const FIRST_TELETEXT: u32 = 0x2000;
        let is_bitmap = u32::from(first) + count <= FIRST_TELETEXT;
        let pages = is_bitmap.then(|| self.circuit.wrap.pages(first, count));
        pages.filter(|pages| pages & LOW_PAGES == 0)
    }
}
