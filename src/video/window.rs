//! The RAM that the beam is about to read, in which a write must wait for the picture to catch up.

use super::Video;
use super::address::{Ram, ends_are_teletext};

/// Each window costs an event, and a write inside it costs a step. So it grows while nothing is
/// written there. At this size it is still too short to cross the teletext addresses unseen.
const MOST_ROWS_AHEAD: u32 = 24;

#[derive(Clone, Default)]
pub(super) struct Window {
    /// The pages that may be read before CRTC tick `end`.
    pages: u128,
    end: u64,
    /// How many rows the next window may take in after its first.
    rows_ahead: u32,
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
    /// change with any call that takes `&mut self`.
    pub fn fetch_window(&self) -> u128 {
        self.window.pages
    }

    /// Something is about to be written in the window at `cycle`, which is before `next_event`.
    /// Draws the whole rows that the beam has passed by then, and leaves a window of one row.
    /// Says whether it was any wider.
    pub fn narrow_window(&mut self, cycle: u64, ram: &Ram) -> bool {
        if self.window.rows_ahead <= 1 {
            return false;
        }
        self.window.rows_ahead = 0;
        self.plan_window();
        while let Some(end_of_row) = self.next_event().filter(|&event| event <= cycle) {
            self.window.rows_ahead = 0;
            self.advance_to(end_of_row, ram);
        }
        true
    }

    pub(super) fn plan_window(&mut self) {
        let window = &mut self.window;
        (window.pages, window.end) = (0, u64::MAX);
        if self.painting {
            let coming = (self.circuit.crtc).coming_addresses(window.rows_ahead, self.jumps_ahead);
            window.rows_ahead = MOST_ROWS_AHEAD.min(window.rows_ahead * 2 + 1);
            // The teletext latch takes bytes from the border too.
            let count = match ends_are_teletext(coming.first, coming.count) {
                [false, false] => coming.displayed,
                _ => coming.count,
            };
            window.pages = self.circuit.wrap.pages(coming.first, count);
            window.end = coming.until;
        }
    }
}
