//! The engines, which run the CPU against the board.
//!
//! The reference engine is the definition: it ticks every chip on every cycle. The portable and
//! native engines give the same results, hundreds of times as fast. docs/engines.md says how.

mod idle;
#[cfg(all(feature = "native", target_arch = "x86_64"))]
mod native;
#[cfg(not(all(feature = "native", target_arch = "x86_64")))]
mod no_compiler;
mod portable;
mod reference;
mod watched;

pub(super) use idle::Idling;
#[cfg(all(feature = "native", target_arch = "x86_64"))]
pub(super) use native::{Native, TubeCompiler};
#[cfg(not(all(feature = "native", target_arch = "x86_64")))]
pub(super) use no_compiler::{Native, TubeCompiler};

use super::Machine;
use super::board::Board;
use super::run::{Observer, Reached, Stops};
use crate::cpu::{Bus, Cpu, Kind};
use portable::FastBus;
use reference::ReferenceBus;
use watched::WatchedBus;

/// Which engine runs a machine. They all give the same results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BusKind {
    /// The fastest: [`Native`](Self::Native) where compiling pays, and otherwise the portable engine.
    #[default]
    Fast,
    /// The reference engine, which ticks every chip on every cycle: slow, and plainly right.
    Reference,
    /// An interpreter in safe Rust, which catches a chip up only when it is touched or due.
    Portable,
    /// Compiles the 6502's code as soon as it is met, whether or not that pays, as a test would want.
    /// It needs the feature `native` and an x86-64 host, and is otherwise the portable engine.
    Native,
}

/// When an inner loop must be over, wherever the deadline moves.
#[derive(Clone, Copy)]
struct Limits {
    cycle: u64,
    field: u64,
}

trait TimedBus: Bus {
    /// The cycles completed since power-on.
    fn now(&self) -> u64;
}

impl BusKind {
    pub(super) fn bring_board_to(self, board: &mut Board, cycle: u64) {
        match self {
            Self::Reference => board.tick_to(cycle),
            _ => board.skip_to(cycle),
        }
    }
}

/// The engine.
impl Machine {
    /// Goes on with another engine.
    pub fn set_bus(&mut self, bus: BusKind) {
        self.bus = bus;
    }

    /// Whether the turns of a loop that is only waiting are skipped, as they are at first. It changes
    /// the speed and nothing else, so it is for benchmarks.
    pub fn set_idle_skipping(&mut self, skips: bool) {
        self.idling.is_off = !skips;
    }

    /// Takes at least one step, and none that starts at or after `end` or follows a stop.
    pub(super) fn run_engine(
        &mut self,
        end: u64,
        stops: &mut Stops,
        observer: Option<&mut (dyn Observer + '_)>,
    ) -> Reached {
        match self.bus {
            BusKind::Fast | BusKind::Native if observer.is_none() => self.run_native(end, stops),
            BusKind::Portable if observer.is_none() => self.run_portable(end, stops),
            bus => {
                let reached = self.step_watched(stops, observer);
                bus.bring_board_to(&mut self.board, self.now);
                reached
            }
        }
    }

    /// One step, of which the stops and the observer are shown every cycle.
    #[inline(never)]
    fn step_watched(
        &mut self,
        stops: &mut Stops,
        mut observer: Option<&mut (dyn Observer + '_)>,
    ) -> Reached {
        fn step(cpu: &mut Cpu<Kind>, mut bus: WatchedBus<impl TimedBus>) -> u64 {
            _ = cpu.step(&mut bus);
            bus.bus.now()
        }

        let before = self.next_step();
        stops.before_step(before);
        if let Some(observer) = &mut observer {
            observer.before_step(before);
        }
        self.board.memory.follow_code(before.registers.pc);
        let (cpu, board, now) = (&mut self.cpu, &mut *self.board, self.now);
        let watcher = observer.as_deref_mut();
        self.now = match self.bus {
            BusKind::Reference => step(
                cpu,
                WatchedBus::new(ReferenceBus::new(board, now), stops, watcher),
            ),
            _ => step(
                cpu,
                WatchedBus::new(FastBus::new(board, now), stops, watcher),
            ),
        };
        if self.cpu.jam().is_some() {
            return Reached::empty();
        }
        let next = self.next_step();
        let mut reached = stops.after_step(self.cpu.kind(), next);
        if observer.is_some_and(|observer| observer.should_stop(next)) {
            reached |= Reached::OBSERVER;
        }
        reached
    }

    pub(super) fn reset_cpu(&mut self) {
        self.board.memory.load_roms();
        let mut bus = ReferenceBus::new(&mut self.board, self.now);
        self.cpu.reset(&mut bus);
        self.now = bus.now();
        self.board.tick_to(self.now);
        self.settle();
    }
}
