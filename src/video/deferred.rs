//! Writes to the palette and the start address, which wait here until the beam gets to them.
//!
//! Neither moves an event, and a raster effect makes several on every line. To catch the beam up for
//! each would cut the line into as many spans.

use super::circuit::Circuit;

/// The beam is caught up when this many are waiting.
const MOST_WRITES: usize = 256;

#[derive(Clone, Copy)]
pub(super) enum Write {
    Palette(u8),
    StartAddress(u16),
}

#[derive(Clone, Default)]
pub(super) struct Deferred {
    /// In order, each with the cycle at which it lands.
    writes: Vec<(u64, Write)>,
    made: usize,
    /// The last start address among them.
    start_address: Option<u16>,
}

impl Deferred {
    pub fn is_empty(&self) -> bool {
        self.writes.is_empty()
    }

    pub fn start_address(&self) -> Option<u16> {
        self.start_address
    }

    /// Says whether there was room for it.
    #[inline(always)]
    pub fn add(&mut self, cycle: u64, write: Write) -> bool {
        let has_room = self.writes.len() < self.writes.capacity();
        if has_room {
            self.writes.push((cycle, write));
            if let Write::StartAddress(address) = write {
                self.start_address = Some(address);
            }
        }
        has_room
    }

    /// There is no room until this is called, so a clone that is only kept has none to pay for.
    #[inline]
    pub fn make_room(&mut self) {
        if self.is_empty() {
            self.writes.reserve_exact(MOST_WRITES);
        }
    }

    /// The cycle of the first that is waiting, or the end of time.
    #[inline(always)]
    pub fn next_write(&self) -> u64 {
        self.writes.get(self.made).map_or(u64::MAX, |write| write.0)
    }

    /// Makes those that have landed by `cycle`.
    #[inline(always)]
    pub fn make_writes_by(&mut self, cycle: u64, circuit: &mut Circuit) {
        if self.next_write() <= cycle {
            self.make_some(cycle, circuit);
        }
    }

    #[inline(never)]
    fn make_some(&mut self, cycle: u64, circuit: &mut Circuit) {
        for &(_, write) in (self.writes[self.made..].iter()).take_while(|write| write.0 <= cycle) {
            match write {
                Write::Palette(value) => circuit.ula.write(1, value),
                Write::StartAddress(address) => circuit.crtc.set_start_address(address),
            }
            self.made += 1;
        }
        if self.made == self.writes.len() {
            self.writes.clear();
            (self.made, self.start_address) = (0, None);
        }
    }
}
