//! Compiled code on a second processor, which has 64 KiB of RAM and the Tube ULA.
//!
//! While it runs, the host leaves the ULA alone. So its status registers hold still, and are put in
//! the RAM beneath them for compiled code to load. Any other access to the ULA is left to a step.

use std::io::Result;
use std::mem;

use super::budget::Budget;
use super::cache::Cache;
use super::context::{Context, Exit};
use super::map::Map;
use super::visits_to_compile;
use crate::chips::tube_ula::{Side, TubeUla};
use crate::cpu::{Cpu, Kind};
use crate::machine::memory::{PageTable, Span};
use crate::machine::tube::{ULA, is_status};
use crate::machine::{BusKind, Paging};

const ULA_PAGE: usize = *ULA.start() as usize >> 8;
/// How many times slower a step is than the portable engine, by which the budget counts.
const SLOWNESS: u64 = 8;

/// It is not state: a clone starts with none, and any two are equal.
#[derive(Default)]
pub struct TubeCompiler {
    /// Which of the engines that compile is running the machine, if either is.
    bus: Option<BusKind>,
    code: Option<Box<(Cache, PageTable)>>,
    budget: Budget,
    /// The host would not give executable memory.
    is_refused: bool,
}

impl Clone for TubeCompiler {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl PartialEq for TubeCompiler {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for TubeCompiler {}

impl TubeCompiler {
    pub fn set_bus(&mut self, bus: BusKind) {
        self.bus = matches!(bus, BusKind::Fast | BusKind::Native).then_some(bus);
    }

    pub fn is_wanted(&self) -> bool {
        let is_resting = self.budget.rest() > 0 && self.bus != Some(BusKind::Native);
        self.bus.is_some() && !self.is_refused && !is_resting
    }

    /// Counts the cycles that the second processor has run towards the end of any rest.
    pub fn note_time(&mut self, cycles: u64) {
        self.budget.note_rest(cycles);
    }

    /// Must be called for each write to RAM that compiled code does not make.
    #[inline]
    pub fn note_write(&mut self, address: u16, value: u8) {
        if let Some(code) = &mut self.code {
            code.0.note_write(address.into(), value);
        }
    }

    /// Runs what compiled code there is from here, for at most `cycles`, and gives the cycles run.
    /// No interrupt may be on its way.
    pub fn run(&mut self, cpu: &mut Cpu<Kind>, ram: &mut [u8], ula: &TubeUla, cycles: u64) -> u64 {
        let (mut now, mut is_target) = (0, false);
        while !cpu.is_in_decimal_mode() && !self.is_refused {
            let index = usize::from(cpu.pc());
            self.is_refused = self.compile_if_hot(cpu, ram, is_target).is_err();
            self.code
                .take_if(|code| self.is_refused || code.0.is_full());
            let Some((cache, pages)) = self.code.as_deref_mut().filter(|it| it.0.has_entry(index))
            else {
                break;
            };

            let statuses = || ULA.filter(|&address| is_status(address)).map(usize::from);
            let beneath: [u8; 8] = *ram[usize::from(*ULA.start())..]
                .first_chunk()
                .expect("64 KiB");
            statuses().for_each(|at| ram[at] = ula.peek(Side::Parasite, at as u8));
            let mut context = Context::new(cpu, cache.arrays(pages, ram), ());
            context.go_on(now, cycles, ula.irq(Side::Parasite));
            let returned = cache.run(index, &mut context);
            statuses().for_each(|at| ram[at] = beneath[at % beneath.len()]);

            now = context.now();
            match context.put_back(cpu, returned) {
                Exit::Late => break,
                Exit::Step => {
                    cache.note_opcode(cpu.pc().into(), ram[usize::from(cpu.pc())]);
                    break;
                }
                exit => is_target = exit == Exit::Jumped,
            }
        }
        self.budget.earn(now * SLOWNESS);
        now
    }

    #[inline]
    fn compile_if_hot(&mut self, cpu: &Cpu<Kind>, ram: &[u8], is_target: bool) -> Result<()> {
        let (cache, _) = match &mut self.code {
            Some(code) => &mut **code,
            none => {
                let cache = Cache::new(ram.len(), false)?;
                &mut **none.insert(Box::new((cache, PageTable::flat_but_for(ULA_PAGE))))
            }
        };
        let often = visits_to_compile(self.bus.unwrap_or_default());
        if cache.visit(cpu.pc().into(), is_target, often) {
            let count = cache.compile(cpu.pc(), cpu.kind(), &Ram(ram))?;
            (self.budget).pay_for_compiling(count, mem::take(&mut cache.discards));
        }
        Ok(())
    }
}

struct Ram<'a>(&'a [u8]);

impl Map for Ram<'_> {
    fn bytes(&self) -> &[u8] {
        self.0
    }

    /// In the ULA's page each byte is a span, so no code is compiled there: a branch from it could
    /// touch the ULA in a dead cycle.
    fn span_at(&self, address: u16) -> Span {
        let (at, start, end) = (usize::from(address), ULA_PAGE << 8, (ULA_PAGE + 1) << 8);
        let is_ram = !ULA.contains(&address);
        Span {
            addresses: match at {
                _ if at < start => 0..start,
                _ if at < end => at..at + 1,
                _ => end..self.0.len(),
            },
            offset: (is_ram || is_status(address)).then_some(0),
            is_fixed: true,
            is_ram,
        }
    }

    fn may_map_by_code(&self) -> bool {
        false
    }

    fn host_paging(&self) -> Option<Paging> {
        None
    }
}
