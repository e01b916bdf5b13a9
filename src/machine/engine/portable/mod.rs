//! The portable engine: safe Rust, for any host.
//!
//! An instruction is *direct* if it touches only memory, meets no stop, and is over before any chip
//! is due, so that no interrupt can arrive during it. The [`interpreter`] runs those, and plain
//! [`io`] among them. It leaves the rest to `Cpu::step` on the [`FastBus`].

mod bus;
mod direct;
mod followers;
mod handlers;
pub mod interpreter;
mod io;

pub use bus::FastBus;

use super::{Limits, TimedBus};
use crate::machine::Machine;
use crate::machine::run::{NO_TRAPS, Reached, Stops, Trap};
use interpreter::{Interpreter, Watch};

impl Machine {
    pub(super) fn run_portable(&mut self, end: u64, stops: &mut Stops) -> Reached {
        if stops.watches_steps() {
            self.run_portable_with::<true>(end, stops)
        } else {
            self.run_portable_with::<false>(end, stops)
        }
    }

    #[inline(never)]
    fn run_portable_with<const WATCHED: bool>(&mut self, end: u64, stops: &mut Stops) -> Reached {
        self.idling.start_run(stops, 1);
        let interpreter = Interpreter::for_cpu(self.cpu.kind());
        let last_field = stops.field.unwrap_or(u64::MAX);
        loop {
            self.skip_idle_loop(end.min(self.board.schedule.deadline()), stops);
            let limits = Limits {
                cycle: end.min(self.idling.next_look()),
                field: last_field,
            };
            let mut watch = match WATCHED {
                true => Watch::of_stops(stops),
                false => Watch::of_traps(&NO_TRAPS, Trap::EXECUTE),
            };
            let (cpu, board, start) = (&mut self.cpu, &mut *self.board, self.now);
            let needs_step;
            (self.now, needs_step) =
                interpreter.run_with_io::<WATCHED>(cpu, board, start, limits, &mut watch);

            let mut reached = Reached::empty();
            if WATCHED && self.now > start {
                let steps_left = watch.steps_left;
                stops.steps = stops.steps.map(|_| steps_left);
                reached = stops.on_arrival(self.next_step());
            }
            if reached.is_empty() && (needs_step || self.now == start) {
                if WATCHED {
                    reached = self.step_watched(stops, None);
                } else {
                    self.step_unwatched();
                }
            }
            self.board.skip_to(self.now);

            let is_over = self.now >= end || self.fields() >= last_field;
            if is_over || !reached.is_empty() || self.cpu.jam().is_some() {
                return reached;
            }
        }
    }

    #[inline(never)]
    fn step_unwatched(&mut self) {
        self.board.memory.follow_code(self.cpu.pc());
        let mut bus = FastBus::new(&mut self.board, self.now);
        _ = self.cpu.step(&mut bus);
        self.now = bus.now();
    }
}
