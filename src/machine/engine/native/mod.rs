//! The native engine, which compiles the 6502's code for the host.
//!
//! It keeps the portable engine's contract: compiled code runs only what ends before any chip is
//! due. The portable interpreter runs what is not yet compiled and the last few instructions before
//! a deadline, and `Cpu::step` runs the rest. Only [`x64`] knows the host's instructions.

mod budget;
mod cache;
mod context;
mod executable;
mod fragment;
mod host;
mod instruction;
mod io;
mod map;
mod tube;
mod x64;

use std::io::Result;
use std::mem;

use super::portable::FastBus;
use super::portable::interpreter::{Interpreter, Watch, is_interrupted};
use super::{BusKind, Limits, TimedBus};
use crate::cpu::{Access, Bus, Kind};
use crate::machine::Machine;
use crate::machine::run::{Reached, Stops, Trap};
use budget::{Budget, DETOUR};
use cache::{Cache, ENTRY};
use context::Exit;
pub use tube::TubeCompiler;

/// In cycles. A shorter run is over before the cache has been checked against memory.
const SHORTEST_RUN: u64 = 2000;
/// In cycles. The interpreter stops this often in new code, so that a long loop gets its visits.
const LONGEST_DETOUR: u64 = 400;
const LONGEST_DETOUR_IN_DECIMAL: u64 = 64;

/// Roughly how many times as fast as the portable engine it runs a loop.
const SPEED: u64 = 4;

/// It is not state, so a clone starts with none.
#[derive(Default)]
pub struct Native {
    cache: Option<Box<Cache>>,
    budget: Budget,
    /// The host would not give executable memory.
    is_refused: bool,
}

impl Clone for Native {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// An address is compiled when the CPU has come to it this often.
fn visits_to_compile(bus: BusKind) -> u8 {
    if bus == BusKind::Native { 1 } else { 24 }
}

/// What the engine does next.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Next {
    /// Compiled code if there is any, and otherwise the interpreter until there is.
    Run,
    /// The same, at an address that is worth an entry even in the middle of a block.
    RunFromJump,
    /// The interpreter, for the few instructions before the horizon.
    Finish,
    Step,
}

impl Machine {
    pub(super) fn run_native(&mut self, end: u64, stops: &mut Stops) -> Reached {
        let (start, is_eager) = (self.now, self.bus == BusKind::Native);
        let rest = if is_eager {
            0
        } else {
            self.native.budget.rest()
        };
        let is_worthwhile = is_eager || rest == 0 && end.saturating_sub(start) >= SHORTEST_RUN;
        let is_known = matches!(
            self.cpu.kind(),
            Kind::Nmos | Kind::Cmos65C12 | Kind::Rockwell
        );
        if is_worthwhile
            && is_known
            && !self.native.is_refused
            && let Some(breakpoints) = stops.only_breakpoints()
        {
            let outcome = self.prepare_cache(breakpoints).and_then(|mut cache| {
                let reached = self.run_compiled(&mut cache, end, stops)?;
                self.native.cache = Some(cache);
                Ok(reached)
            });
            return outcome.unwrap_or_else(|error| {
                log::info!(
                    "the portable engine will run, as there is no executable memory: {error}"
                );
                self.native.is_refused = true;
                Reached::empty()
            });
        }
        let end = if rest > 0 { end.min(start + rest) } else { end };
        let reached = self.run_portable(end, stops);
        self.native.budget.note_rest(self.now - start);
        reached
    }

    fn prepare_cache(&mut self, breakpoints: &[u16]) -> Result<Box<Cache>> {
        let (memory, old) = (&self.board.memory, self.native.cache.take());
        let minds_beam = self.is_drawing() || old.as_ref().is_some_and(|it| it.minds_beam);
        let mut cache = match old.filter(|it| !it.is_full() && it.minds_beam == minds_beam) {
            Some(cache) => cache,
            None => Box::new(Cache::new(memory.index_count(), minds_beam)?),
        };
        cache.check_memory(memory.bytes());
        cache.set_breakpoints(breakpoints);
        Ok(cache)
    }

    /// Returns early, with nothing reached, if the cache is full or compiling no longer pays.
    fn run_compiled(&mut self, cache: &mut Cache, end: u64, stops: &Stops) -> Result<Reached> {
        self.idling.start_run(stops, SPEED);
        let (field, has_breakpoints) = (stops.field.unwrap_or(u64::MAX), stops.watches_steps());
        let mut next = Next::Run;
        loop {
            let deadline = end.min(self.board.schedule.deadline());
            let cycle = self.skip_idle_loop(deadline, stops);
            let start = self.now;
            next = match next {
                Next::Step => self.step_noting_writes(cache),
                _ if is_interrupted(&self.cpu, &self.board) => self.step_noting_writes(cache),
                Next::Finish => {
                    let cycles = cycle.saturating_sub(start).min(LONGEST_DETOUR);
                    self.interpret(cache, cycles, Trap::EXECUTE)
                }
                _ => {
                    let limits = Limits {
                        cycle: end.min(self.idling.next_look()),
                        field,
                    };
                    self.run_from_here(cache, next == Next::RunFromJump, limits)?
                }
            };
            if self.now == start {
                continue;
            }
            self.board.skip_to(self.now);

            if self.cpu.jam().is_some() {
                return Ok(Reached::empty());
            }
            let reached = match has_breakpoints {
                true => stops.on_arrival(self.next_step()),
                false => Reached::empty(),
            };
            let is_tired = self.native.budget.rest() > 0 && self.bus != BusKind::Native;
            let is_over = self.now >= end || self.fields() >= field;
            if is_over || !reached.is_empty() || is_tired || cache.is_full() {
                return Ok(reached);
            }
        }
    }

    #[inline(always)]
    fn run_from_here(
        &mut self,
        cache: &mut Cache,
        is_target: bool,
        limits: Limits,
    ) -> Result<Next> {
        let (pc, start) = (self.cpu.pc(), self.now);
        let (memory, budget) = (&mut self.board.memory, &mut self.native.budget);
        memory.follow_code(pc);
        let Some(index) = memory.read_index(pc) else {
            return Ok(Next::Step);
        };
        let can_run = !self.cpu.is_in_decimal_mode() && !memory.beam_reads_low_pages();
        if can_run && cache.visit(index, is_target, visits_to_compile(self.bus)) {
            let count = cache.compile(pc, self.cpu.kind(), memory)?;
            budget.pay_for_compiling(count, mem::take(&mut cache.discards));
        }
        if !can_run || !cache.has_entry(index) {
            budget.spend(DETOUR);
            let horizon = limits.cycle.min(self.board.schedule.deadline());
            let cycles = horizon.saturating_sub(start);
            let (longest, halts_at) = match can_run {
                true => (LONGEST_DETOUR, Trap::EXECUTE | ENTRY),
                false => (LONGEST_DETOUR_IN_DECIMAL, Trap::EXECUTE),
            };
            return Ok(self.interpret(cache, cycles.min(longest), halts_at));
        }

        let exit;
        (self.now, exit) = host::run(cache, index, &mut self.cpu, &mut self.board, start, limits);
        self.native.budget.earn(self.now - start);
        Ok(match exit {
            Exit::Jumped => Next::RunFromJump,
            Exit::Resumed => Next::Run,
            // A slow chip has held the CPU past the deadline.
            Exit::Late if self.now > start && self.now >= self.board.schedule.deadline() => {
                Next::Run
            }
            Exit::Late => {
                // A look for an idle loop can be made a little early, between two blocks.
                let is_for_look = self.idling.next_look() < self.board.schedule.deadline();
                match is_for_look && self.now > start && self.idling.look_now() {
                    true => Next::Run,
                    false => Next::Finish,
                }
            }
            Exit::Step => {
                let (memory, pc) = (&self.board.memory, self.cpu.pc());
                if let Some(index) = memory.read_index(pc) {
                    cache.note_opcode(index, memory.bytes()[index]);
                }
                self.native.budget.spend(DETOUR);
                Next::Step
            }
        })
    }

    /// The interpreter leaves each write to a baked byte to a step.
    #[inline(never)]
    fn interpret(&mut self, cache: &Cache, cycles: u64, halts_at: Trap) -> Next {
        let watch = Watch::of_traps(cache.traps(), halts_at);
        let interpreter = Interpreter::for_cpu(self.cpu.kind());
        let run = interpreter.run(&mut self.cpu, &mut self.board, (self.now, cycles), watch);
        self.now += run;
        let is_halted = cache.traps()[usize::from(self.cpu.pc())].has(halts_at);
        match run > 0 && (run == cycles || is_halted) {
            true => Next::Run,
            false => Next::Step,
        }
    }

    #[inline(never)]
    fn step_noting_writes(&mut self, cache: &mut Cache) -> Next {
        let is_interrupt = self.cpu.interrupt_is_next();
        self.board.memory.follow_code(self.cpu.pc());
        let bus = FastBus::new(&mut self.board, self.now);
        let mut bus = NotingBus { bus, cache };
        _ = self.cpu.step(&mut bus);
        self.now = bus.bus.now();
        match is_interrupt {
            true => Next::RunFromJump,
            false => Next::Run,
        }
    }
}

/// Tells the cache of each write.
struct NotingBus<'a> {
    bus: FastBus<'a>,
    cache: &'a mut Cache,
}

impl Bus for NotingBus<'_> {
    #[inline]
    fn read(&mut self, address: u16, access: Access) -> u8 {
        self.bus.read(address, access)
    }

    #[inline(never)]
    fn write(&mut self, address: u16, value: u8, access: Access) {
        if let Some(index) = self.bus.memory().write_index(address) {
            self.cache.note_write(index, value);
        }
        self.bus.write(address, value, access);
    }

    #[inline]
    fn irq(&mut self) -> bool {
        self.bus.irq()
    }

    #[inline]
    fn take_nmi(&mut self) -> bool {
        self.bus.take_nmi()
    }
}
