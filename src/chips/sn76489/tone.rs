//! A tone generator: a 10-bit down counter that flips its output each time it runs out.

use super::Kind;

/// The counter's range. It counts down before it is tested, so a count of 0 lasts this long.
const WRAP: u16 = 0x400;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Tone {
    period: u16,
    counter: u16,
    pub high: bool,
}

fn ticks_to_count(from: u16) -> u64 {
    u64::from(from.wrapping_sub(1) % WRAP + 1)
}

impl Tone {
    pub fn period(&self) -> u16 {
        self.period % WRAP
    }

    /// A new period takes effect when the counter next runs out.
    pub fn set_period_low(&mut self, bits: u8) {
        self.period = self.period & 0x3F0 | u16::from(bits & 0x0F);
    }

    pub fn set_period_high(&mut self, bits: u8) {
        self.period = self.period & 0x00F | u16::from(bits & 0x3F) << 4;
    }

    /// What the counter is loaded with when it runs out.
    fn reload(&self, kind: Kind) -> u16 {
        self.period().max(u16::from(kind == Kind::Sega))
    }

    pub fn ticks_between_flips(&self, kind: Kind) -> u64 {
        ticks_to_count(self.reload(kind))
    }

    pub fn ticks_to_flip(&self) -> u64 {
        ticks_to_count(self.counter)
    }

    pub fn ticks_to_rise(&self, kind: Kind) -> u64 {
        self.ticks_to_flip()
            + if self.high {
                self.ticks_between_flips(kind)
            } else {
                0
            }
    }

    /// Says whether the output rose.
    pub fn tick(&mut self, kind: Kind) -> bool {
        self.counter = self.counter.wrapping_sub(1) % WRAP;
        if self.counter != 0 {
            return false;
        }
        self.counter = self.reload(kind);
        self.high = !self.high;
        self.high
    }

    /// Runs for one tick or more, and gives the number of times that the output rose.
    #[inline(always)]
    pub fn skip(&mut self, ticks: u64, kind: Kind) -> u64 {
        let (first, period) = (self.ticks_to_flip(), self.ticks_between_flips(kind));
        let (flips, ticks_to_next) = match ticks.checked_sub(first) {
            None => (0, first - ticks),
            Some(rest) => (1 + rest / period, period - rest % period),
        };
        let rises = if self.high {
            flips / 2
        } else {
            flips.div_ceil(2)
        };
        self.counter = ticks_to_next as u16 % WRAP;
        self.high ^= flips % 2 == 1;
        rises
    }
}

stored!(struct Tone { period: "period", counter: "counter", high: "high" });
