//! Whether looking for idle loops pays. It changes the speed and nothing else.
//!
//! The unit is the time that the engine takes to run one cycle. When looking has cost more than
//! skipping has saved, it stops for a while, and a small allowance then pays for another try.

/// These two are for the portable engine. A faster one would run more cycles in the same time.
const PER_LOOK: u64 = 120;
const PER_STEP_REHEARSED: u64 = 70;
const MOST_SAVED: u64 = 400_000;
/// The cycles of rest that pay for each that is owed.
const REST_PER_CYCLE: u64 = 100;
const ALLOWANCE: u64 = 20_000;

#[derive(Default)]
pub struct Account {
    pub speed: u64,
    /// How far it is below the most that can be saved.
    spent: u64,
}

impl Account {
    pub fn pay_for_look(&mut self) {
        self.spent += PER_LOOK * self.speed;
    }

    pub fn pay_for_rehearsal(&mut self, steps: usize) {
        self.spent += PER_STEP_REHEARSED * steps as u64 * self.speed;
    }

    pub fn earn(&mut self, skipped: u64) {
        self.spent = self.spent.saturating_sub(skipped);
    }

    /// If it is overdrawn, clears the debt, and gives the cycles to wait before the next look.
    pub fn take_rest(&mut self) -> u64 {
        if self.spent <= MOST_SAVED {
            return 0;
        }
        let before = std::mem::replace(&mut self.spent, MOST_SAVED - ALLOWANCE);
        (before - self.spent) * REST_PER_CYCLE
    }
}
