//! The run loop, and the ways of running that are built on it.

mod observer;
mod stops;
mod subroutine;

pub use observer::{BusCycle, Observer, Step};
#[cfg(all(feature = "native", target_arch = "x86_64"))]
pub(crate) use stops::no_traps;
pub(crate) use stops::{NO_TRAPS, Traps};
pub use stops::{Reached, Stops, Trap};
pub(crate) use subroutine::StackRange;

use super::time::milliseconds;
use super::{Cycles, Machine, Model, Seconds};
use crate::cpu::{Jam, Kind, Operation};
use crate::video::Frame;

/// Why a run ended short of what it was waiting for. The machine is between two instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Stop {
    /// The budget ran out.
    #[error("still waiting after {} cycles ({} emulated seconds), with the CPU at &{pc:04X}", .budget.0, Seconds::from(*.budget).0)]
    #[non_exhaustive]
    OutOfTime {
        /// How long the wait was allowed.
        budget: Cycles,
        /// Where the CPU had got to.
        pc: u16,
    },
    /// The CPU has halted, and only BREAK or a new program counter will start it.
    #[error("{0}{advice}", advice = advice_on(*.0))]
    Jammed(Jam),
}

impl From<Jam> for Stop {
    fn from(jam: Jam) -> Self {
        Self::Jammed(jam)
    }
}

fn advice_on(jam: Jam) -> &'static str {
    let jams_nmos = Kind::Nmos.decode(jam.opcode).operation == Operation::Jam;
    if jams_nmos && Model::Master.cpu().documents(jam.opcode) {
        ", which only a CMOS 6502 has; if the program is for the Master, use --model master"
    } else {
        ""
    }
}

/// The run loop.
impl Machine {
    /// Runs until one of `stops` is reached, and says which. Every other way of running is this.
    ///
    /// # Errors
    ///
    /// The CPU jams.
    pub fn run(&mut self, stops: &mut Stops) -> Result<Reached, Jam> {
        self.run_loop(stops, None)
    }

    /// [`run`](Self::run), showing every step and bus cycle to an observer, which may stop it too.
    ///
    /// # Errors
    ///
    /// The CPU jams.
    pub fn run_with(
        &mut self,
        stops: &mut Stops,
        observer: &mut dyn Observer,
    ) -> Result<Reached, Jam> {
        self.run_loop(stops, Some(observer))
    }

    fn run_loop(
        &mut self,
        stops: &mut Stops,
        mut observer: Option<&mut (dyn Observer + '_)>,
    ) -> Result<Reached, Jam> {
        self.board.memory.load_roms();
        if let Some(second) = &mut self.board.tube {
            second.set_bus(self.bus);
        }
        stops.start_run();
        let mut reached = stops.limits_reached(self);
        while reached.is_empty() && self.jam().is_none() {
            if self.break_is_held {
                self.now += 1;
                self.bus.bring_board_to(&mut self.board, self.now);
                stops.count_step();
            } else if let Some(in_tube) = stops.watch_tube(self) {
                reached = match in_tube.is_empty() {
                    true => self.run_engine(self.now + 1, stops, observer.as_deref_mut()),
                    false => in_tube,
                };
            } else {
                let next_input = self.typist.due().min(self.journal.due());
                let end = next_input.min(stops.cycle.unwrap_or(u64::MAX));
                reached = self.run_engine(end, stops, observer.as_deref_mut());
            }
            self.take_inputs();
            reached |= stops.limits_reached(self);
        }
        stops.end_run(reached);
        self.settle();
        self.jam().map_or(Ok(reached), Err)
    }

    /// A CPU that is held in reset is no longer jammed.
    fn jam(&self) -> Option<Jam> {
        self.cpu.jam().filter(|_| !self.break_is_held)
    }

    /// Lets the typist and any replay move.
    #[inline]
    fn take_inputs(&mut self) {
        if self.now >= self.typist.due() {
            self.board.settle();
            self.typist.act(&mut self.board);
        }
        if self.now >= self.journal.due() {
            self.settle();
            self.replay_inputs();
        }
    }

    /// Leaves the machine in a state that does not depend on the engine that brought it here.
    pub(super) fn settle(&mut self) {
        self.board.settle();
        // The interpreter does not keep the last byte on the bus where the next fetch replaces it.
        if self.board.memory.answers(self.registers().pc) {
            self.board.data_bus = u8::MAX;
        }
    }
}

/// Running. A run gives the number of cycles that it ran, or the [`Stop`] that cut it short. One
/// that waits for something takes a budget, as [`Cycles`] or [`Seconds`].
impl Machine {
    /// Runs one instruction, or the entry to an interrupt handler if that comes first.
    ///
    /// # Errors
    ///
    /// The CPU jams.
    pub fn step(&mut self) -> Result<u64, Stop> {
        self.run_for(Cycles(1))
    }

    /// Runs for this long, and on to the end of the instruction.
    ///
    /// # Errors
    ///
    /// The CPU jams.
    pub fn run_for(&mut self, time: impl Into<Cycles>) -> Result<u64, Stop> {
        self.run_to_cycle(self.now.saturating_add(time.into().0))
    }

    /// Runs until [`cycles`](Self::cycles) is at least `cycle`. A host that adds a fixed time to its
    /// own count for each call never drifts, though each run goes on to the end of an instruction.
    ///
    /// # Errors
    ///
    /// The CPU jams.
    pub fn run_to_cycle(&mut self, cycle: u64) -> Result<u64, Stop> {
        let start = self.now;
        self.run(&mut Stops::at_cycle(cycle))?;
        Ok(self.now - start)
    }

    /// Runs at least one step, and stops just before the instruction at `address` really runs.
    /// An interrupt taken in its place does not count, so one pass is one stop.
    ///
    /// # Errors
    ///
    /// The budget runs out, or the CPU jams.
    pub fn run_until(&mut self, address: u16, budget: impl Into<Cycles>) -> Result<u64, Stop> {
        let mut stops = Stops::default();
        stops.arm(address, Trap::EXECUTE);
        self.wait(stops, None, budget.into())
    }

    /// Runs until the observer asks to stop.
    ///
    /// # Errors
    ///
    /// The budget runs out, or the CPU jams.
    pub fn run_observed(
        &mut self,
        observer: &mut dyn Observer,
        budget: impl Into<Cycles>,
    ) -> Result<u64, Stop> {
        self.wait(Stops::default(), Some(observer), budget.into())
    }

    /// Runs until the field under way has ended, which is at most a little over a fiftieth of a
    /// second. It is drawn only if the machine [is drawing](Self::set_drawing).
    ///
    /// # Errors
    ///
    /// The CPU jams.
    pub fn run_field(&mut self) -> Result<u64, Stop> {
        let (start, mut stops) = (self.now, Stops::default());
        stops.field = Some(self.fields() + 1);
        self.run(&mut stops)?;
        Ok(self.now - start)
    }

    /// Runs until a whole field has been drawn, and gives it. Called in a loop, it runs and draws
    /// every field, 50 to the emulated second.
    ///
    /// If the field under way was not being drawn, it runs on through the next one.
    ///
    /// # Errors
    ///
    /// The CPU jams.
    pub fn run_frame(&mut self) -> Result<&Frame, Stop> {
        let (was_drawing, frames) = (self.is_drawing(), self.frames_drawn());
        self.set_drawing(true);
        let mut outcome = Ok(0);
        while outcome.is_ok() && self.frames_drawn() == frames {
            outcome = self.run_field();
        }
        self.set_drawing(was_drawing);
        outcome?;
        Ok(self.frame())
    }

    /// Runs until `text` is in [`screen_text`](Self::screen_text), looking every 20 ms.
    ///
    /// # Errors
    ///
    /// The budget runs out, or the CPU jams.
    pub fn wait_for_text(&mut self, text: &str, budget: impl Into<Cycles>) -> Result<u64, Stop> {
        const INTERVAL: u64 = milliseconds(20);
        let (start, budget) = (self.now, budget.into());
        while !self.screen_text().contains(text) {
            match budget.0.saturating_sub(self.now - start) {
                0 => return Err(self.out_of_time(budget)),
                left => self.run_for(Cycles(left.min(INTERVAL)))?,
            };
        }
        Ok(self.now - start)
    }

    /// Runs to one of `stops`, which must come within the budget.
    fn wait(
        &mut self,
        mut stops: Stops,
        observer: Option<&mut (dyn Observer + '_)>,
        budget: Cycles,
    ) -> Result<u64, Stop> {
        let start = self.now;
        stops.cycle = Some(start.saturating_add(budget.0));
        match self.run_loop(&mut stops, observer)? {
            Reached::CYCLE => Err(self.out_of_time(budget)),
            _ => Ok(self.now - start),
        }
    }

    fn out_of_time(&self, budget: Cycles) -> Stop {
        Stop::OutOfTime {
            budget,
            pc: self.registers().pc,
        }
    }
}
