//! Whether compiling pays. It changes the speed and nothing else.
//!
//! The unit is the time that the portable engine takes for one cycle, which is under a nanosecond.
//! Compiled code earns what it saves, and the compiler spends. When nothing is left, the portable
//! engine runs for a while, and a small allowance then pays for another try.

/// A machine is interpreted for its first two seconds, so a short run never pays for a compiler.
const FIRST_REST: u64 = 4_000_000;
const REST: u64 = 8_000_000;
const ALLOWANCE: i64 = REST as i64 / 32;
/// Enough to compile a large game.
const MOST_SAVED: i64 = 32_000_000;

/// Leaving compiled code for the interpreter, and coming back.
pub const DETOUR: i64 = 30;
const PER_FRAGMENT: i64 = 15_000;
const PER_INSTRUCTION: i64 = 700;
const PER_DISCARD: i64 = 5_000;

pub struct Budget {
    saved: i64,
    /// The cycles that the portable engine is still to run.
    rest: u64,
}

impl Default for Budget {
    fn default() -> Self {
        Self {
            saved: MOST_SAVED,
            rest: FIRST_REST,
        }
    }
}

impl Budget {
    pub fn rest(&self) -> u64 {
        self.rest
    }

    pub fn note_rest(&mut self, cycles: u64) {
        self.rest = self.rest.saturating_sub(cycles);
    }

    /// For cycles of compiled code.
    #[inline]
    pub fn earn(&mut self, cycles: u64) {
        self.saved = MOST_SAVED.min(self.saved + (cycles * 3 / 4).cast_signed());
    }

    /// For a fragment, if it has any instructions, and for the fragments thrown away since the last.
    pub fn pay_for_compiling(&mut self, instructions: usize, discards: u32) {
        let count = instructions as i64;
        self.spend(count.min(1) * PER_FRAGMENT + count * PER_INSTRUCTION);
        self.spend(i64::from(discards) * PER_DISCARD);
    }

    #[inline]
    pub fn spend(&mut self, cost: i64) {
        self.saved -= cost;
        if self.saved < 0 {
            (self.saved, self.rest) = (ALLOWANCE, REST);
        }
    }
}
