//! Running a second processor by whole instructions or by compiled code, in place of ticking it.
//!
//! Between two of the host's accesses to the ULA, nothing but the second processor itself changes
//! its interrupts. So only an instruction that may straddle such an access need be ticked.

use super::{SecondProcessor, TICKS_PER_HOST_CYCLE, ULA, is_status};
use crate::cpu::{Access, Bus, Cpu, Kind, NmiInput, TickedCpu};

/// No instruction takes more cycles.
const LONGEST: u64 = 8;
/// In cycles. Compiled code is not worth entering for less.
const SHORTEST_COMPILED: u64 = 32;
/// In cycles. The compiler is asked this often whether it still pays.
const LONGEST_SLICE: u64 = 50_000;

impl SecondProcessor {
    /// Runs ahead of a host that will only read the ULA's status until `host_cycle`, or until that
    /// changes. Gives a cycle of the host's, no later, before which it does not change.
    pub(in crate::machine) fn run_while_unheard(&mut self, host_cycle: u64) -> u64 {
        // A machine that stops at that cycle leaves the second processor one behind.
        let tick = host_cycle.saturating_sub(1) * TICKS_PER_HOST_CYCLE;
        while !self.cpu.is_between_instructions()
            && self.has_cycle_before(tick)
            && !changes_ula(self.pins.address, self.pins.write)
        {
            self.run_cycle();
        }
        self.step_towards::<true>(tick);
        host_cycle.min(self.ticks / TICKS_PER_HOST_CYCLE)
    }

    /// If it is between two instructions, runs those that are sure to be over by `tick`. With
    /// `UNHEARD`, it stops before any that would change the ULA.
    pub(super) fn step_towards<const UNHEARD: bool>(&mut self, tick: u64) {
        let ticks_per_cycle = self.tube.ticks_per_cycle(false);
        let last_start = tick.saturating_sub(LONGEST * ticks_per_cycle);
        if self.ticks >= last_start || self.is_booting {
            return;
        }
        let Some((mut cpu, nmi)) = self.cpu.to_stepped() else {
            return;
        };
        let mut bus = Stepping {
            second: self,
            ticks_per_cycle,
            nmi,
            may_change_ula: !UNHEARD,
            has_declined: false,
        };
        let mut goes_on = true;
        while goes_on && bus.second.ticks < last_start {
            let (start, compiles) = (bus.second.ticks, bus.second.compiler.is_wanted());
            let end = last_start.min(start + LONGEST_SLICE * ticks_per_cycle);
            while goes_on && bus.second.ticks < end {
                if compiles {
                    bus.run_compiled(&mut cpu, end);
                }
                goes_on = match UNHEARD {
                    true => bus.step_unheard(&mut cpu),
                    false => cpu.step(&mut bus).is_ok(),
                };
            }
            let cycles = (bus.second.ticks - start) / ticks_per_cycle;
            bus.second.compiler.note_time(cycles);
        }
        let nmi = bus.nmi;
        self.cpu = TickedCpu::from_stepped(cpu, nmi, &mut self.pins);
    }
}

#[inline(always)]
fn changes_ula(address: u16, is_write: bool) -> bool {
    ULA.contains(&address) && (is_write || !is_status(address))
}

struct Stepping<'a> {
    second: &'a mut SecondProcessor,
    ticks_per_cycle: u64,
    nmi: NmiInput,
    may_change_ula: bool,
    /// Whether it has left out an access that would have.
    has_declined: bool,
}

impl Stepping<'_> {
    /// Compiled code does not keep the last byte on the bus, so it leaves time for another cycle.
    #[inline]
    fn run_compiled(&mut self, cpu: &mut Cpu<Kind>, end: u64) {
        let second = &mut *self.second;
        let cycles = (end - second.ticks - 1) / self.ticks_per_cycle;
        let is_interrupted = cpu.interrupt_is_next()
            || second.pins.irq && !cpu.irqs_are_masked()
            || self.nmi.has_edge
            || self.nmi.is_asserted != second.pins.nmi;
        if cycles >= SHORTEST_COMPILED && !is_interrupted {
            let run = (second.compiler).run(cpu, &mut second.ram, &second.ula, cycles);
            second.ticks += run * self.ticks_per_cycle;
            second.cycles = second.cycles.wrapping_add(run);
        }
    }

    /// Takes a step, and takes it back if it would change the ULA. Says whether it stands.
    #[inline]
    fn step_unheard(&mut self, cpu: &mut Cpu<Kind>) -> bool {
        // Only a step that fetches from the ULA could both touch it and write to RAM.
        if (ULA.start() - 2..=*ULA.end()).contains(&cpu.pc()) {
            return false;
        }
        let before = (cpu.clone(), self.nmi, self.second.ticks, self.second.cycles);
        let stands = cpu.step(self).is_ok() && !self.has_declined;
        if !stands {
            (*cpu, self.nmi, self.second.ticks, self.second.cycles) = before;
        }
        stands
    }

    #[inline(always)]
    fn declines(&mut self, address: u16, is_write: bool) -> bool {
        let declines = changes_ula(address, is_write) && !self.may_change_ula;
        self.has_declined |= declines;
        declines
    }

    #[inline(always)]
    fn end_cycle(&mut self, data: u8) {
        let second = &mut *self.second;
        second.pins.data = data;
        second.ticks += self.ticks_per_cycle;
        second.cycles = second.cycles.wrapping_add(1);
        self.nmi.has_edge |= second.pins.nmi & !self.nmi.is_asserted;
        self.nmi.is_asserted = second.pins.nmi;
    }
}

impl Bus for Stepping<'_> {
    #[inline]
    fn read(&mut self, address: u16, _: Access) -> u8 {
        if self.declines(address, false) {
            return 0;
        }
        let value = self.second.read(address);
        self.end_cycle(value);
        value
    }

    #[inline]
    fn write(&mut self, address: u16, value: u8, _: Access) {
        if !self.declines(address, true) {
            self.second.write(address, value);
            self.end_cycle(value);
        }
    }

    #[inline]
    fn irq(&mut self) -> bool {
        self.second.pins.irq
    }

    #[inline]
    fn take_nmi(&mut self) -> bool {
        std::mem::take(&mut self.nmi.has_edge)
    }
}
