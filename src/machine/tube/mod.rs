//! A second processor: a 65C02 with 64 KiB of RAM of its own, on the far side of the Tube ULA.
//!
//! It cannot interrupt the host, as Acorn left that link open, so it sets no deadline. It is run up
//! to the present when the host touches the ULA, and whenever the machine stops, and is run ahead
//! while the host is waiting for it. It follows the circuit description in Acorn's 6502 Second
//! Processor Service Manual.

mod stepping;
mod stopping;

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::engine::TubeCompiler;
use super::input::journal::Input;
use super::{BusKind, Machine, Region, RomError};
use crate::chips::tube_ula::{Side, TubeUla, Version};
use crate::cpu::{Cpu, Kind, Pins, Registers, TickedCpu};

const CPU: Kind = Kind::Rockwell;
const RAM_SIZE: usize = 0x1_0000;
pub(super) const ULA: RangeInclusive<u16> = 0xFEF8..=0xFEFF;
const ROM_START: u16 = 0xF000;
/// Time is counted here in ticks of 12 MHz, which each of the clocks divides.
const TICKS_PER_HOST_CYCLE: u64 = 6;
/// In host cycles, more than any one instruction takes. A debugger can stop the second processor
/// this far ahead of the host.
const LONGEST_LEAD: u64 = 32;

/// Whether an address of the ULA's is a status register, which a read leaves alone.
pub(super) fn is_status(address: u16) -> bool {
    address & 1 == 0
}

/// Which second processor is on the Tube. It shows, and is parsed, as `6502` or `65c102`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Tube {
    /// The 6502 Second Processor: a 65C02 at 3 MHz, in a box of its own.
    External6502,
    /// The 65C102 Co-processor, at 4 MHz. In a Master it is on the internal Tube.
    Internal65C102,
}

/// One of a machine's CPUs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Processor {
    /// The BBC Micro's own.
    Host,
    /// That of its [`SecondProcessor`].
    Tube,
}

/// A name that is no second processor's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("that is not a second processor: give 6502 or 65c102")]
#[non_exhaustive]
pub struct UnknownTube;

impl Tube {
    /// The name of its boot ROM in the media folder.
    pub fn rom_name(self) -> &'static str {
        match self {
            Self::External6502 => "tube6502.rom",
            Self::Internal65C102 => "tube65c102.rom",
        }
    }

    /// The external board runs at a sixteenth of its speed while its slow ROM is paged in.
    fn ticks_per_cycle(self, is_booting: bool) -> u64 {
        match self {
            Self::External6502 if is_booting => 64,
            Self::External6502 => 4,
            Self::Internal65C102 => 3,
        }
    }
}

impl fmt::Display for Tube {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::External6502 => "6502",
            Self::Internal65C102 => "65c102",
        })
    }
}

impl FromStr for Tube {
    type Err = UnknownTube;

    fn from_str(name: &str) -> Result<Self, UnknownTube> {
        match name.to_ascii_lowercase().as_str() {
            "6502" | "65c02" => Ok(Self::External6502),
            "65c102" => Ok(Self::Internal65C102),
            _ => Err(UnknownTube),
        }
    }
}

/// A second processor, to fit with [`Builder::second_processor`](crate::Builder::second_processor).
///
/// Its memory is [`Region::Tube`], and [`Stops::tube_mut`](crate::Stops::tube_mut)
/// stops it.
///
/// ```
/// use bbc_micro::{Machine, Region, SecondProcessor, Seconds, Tube, asm};
///
/// let rom = asm::assemble("ORG &F800 : .start INC &70 : JMP start : ORG &FFFC : EQUW start, 0")?;
/// let second = SecondProcessor::new(Tube::Internal65C102, rom.bytes())?;
/// let mut beeb = Machine::builder().second_processor(second).build();
/// beeb.run_for(Seconds(0.0001))?;
/// assert!(beeb.peek_in(Region::Tube, 0x70) > Some(40));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct SecondProcessor {
    tube: Tube,
    cpu: TickedCpu<Kind>,
    /// They hold the cycle that comes next.
    pins: Pins,
    ula: TubeUla,
    ram: Vec<u8>,
    rom: Vec<u8>,
    /// From reset until the CPU first touches the ULA, it reads the ROM in place of the RAM under it.
    is_booting: bool,
    /// When the cycle on the pins begins.
    ticks: u64,
    cycles: u64,
    compiler: TubeCompiler,
}

impl SecondProcessor {
    /// One that is about to be switched on. [`Media`](crate::Media) has Acorn's boot ROMs.
    ///
    /// # Errors
    ///
    /// The ROM is neither 2 KiB nor 4 KiB.
    pub fn new(tube: Tube, rom: &[u8]) -> Result<Self, RomError> {
        let version = match tube {
            Tube::External6502 => Version::External,
            Tube::Internal65C102 => Version::Internal,
        };
        let mut second = Self {
            tube,
            cpu: TickedCpu::of(CPU),
            pins: Pins::default(),
            ula: TubeUla::of(version),
            ram: vec![0; RAM_SIZE],
            rom: rom.into(),
            is_booting: true,
            ticks: 0,
            cycles: 0,
            compiler: TubeCompiler::default(),
        };
        second.cpu.tick(&mut second.pins);
        (second.has_whole_rom().then_some(second)).ok_or(RomError::NotForTube(rom.len()))
    }

    fn has_whole_rom(&self) -> bool {
        matches!(self.rom.len(), 0x800 | 0x1000)
    }

    /// Which one it is.
    pub fn tube(&self) -> Tube {
        self.tube
    }

    /// Its CPU, as that was at the start of the instruction under way. When the host stops, the
    /// second processor is usually in the middle of one.
    pub fn cpu(&self) -> &Cpu<Kind> {
        self.cpu.cpu()
    }

    /// The registers of [`cpu`](Self::cpu).
    pub fn registers(&self) -> Registers {
        self.cpu().registers()
    }

    /// Its own cycles since power-on.
    pub fn cycles(&self) -> u64 {
        self.cycles
    }

    /// The chip that joins it to the host.
    pub fn ula(&self) -> &TubeUla {
        &self.ula
    }

    /// What its CPU would read at an address, with no side effect.
    #[inline]
    pub fn peek(&self, address: u16) -> u8 {
        if ULA.contains(&address) {
            self.ula.peek(Side::Parasite, address as u8)
        } else if self.is_booting && address >= ROM_START {
            self.rom[usize::from(address) % self.rom.len()]
        } else {
            self.ram[usize::from(address)]
        }
    }

    pub(super) fn set_bus(&mut self, bus: BusKind) {
        self.compiler.set_bus(bus);
    }

    pub(super) fn ram(&self) -> &[u8] {
        &self.ram
    }

    #[inline(always)]
    fn read(&mut self, address: u16) -> u8 {
        if address >= ROM_START {
            self.read_high(address)
        } else {
            self.ram[usize::from(address)]
        }
    }

    #[inline(never)]
    fn read_high(&mut self, address: u16) -> u8 {
        if !ULA.contains(&address) {
            return self.peek(address);
        }
        let value = self.ula.read(Side::Parasite, address as u8);
        self.wire_ula();
        value
    }

    /// Writes a byte as its CPU would.
    #[inline]
    pub(super) fn write(&mut self, address: u16, value: u8) {
        if ULA.contains(&address) {
            self.ula.write(Side::Parasite, address as u8, value);
            self.wire_ula();
        } else {
            self.compiler.note_write(address, value);
            self.ram[usize::from(address)] = value;
        }
    }

    /// Makes every cycle that is over by the start of this one of the host's.
    pub(super) fn advance_to(&mut self, host_cycle: u64) {
        self.advance_to_tick(host_cycle * TICKS_PER_HOST_CYCLE);
    }

    /// Catches up with a host that has run `host_cycles`. It stays behind the last of them, in
    /// which the host may have touched the ULA: see [`stopping`].
    pub(super) fn settle(&mut self, host_cycles: u64) {
        self.advance_to(host_cycles.saturating_sub(1));
        self.cpu.forget_earlier_instructions();
    }

    fn advance_to_tick(&mut self, tick: u64) {
        while self.has_cycle_before(tick) {
            self.run_cycle();
            self.step_towards::<false>(tick);
        }
    }

    #[inline]
    fn has_cycle_before(&self, tick: u64) -> bool {
        self.ticks + self.tube.ticks_per_cycle(self.is_booting) <= tick
    }

    /// Gives the byte that was on the bus.
    #[inline]
    fn run_cycle(&mut self) -> u8 {
        self.ticks += self.tube.ticks_per_cycle(self.is_booting);
        self.cycles = self.cycles.wrapping_add(1);
        let Pins { address, write, .. } = self.pins;
        if write {
            self.write(address, self.pins.data);
        } else {
            self.pins.data = self.read(address);
        }
        self.is_booting &= !ULA.contains(&address) || self.pins.reset;
        let data = self.pins.data;
        self.cpu.tick(&mut self.pins);
        data
    }

    fn wire_ula(&mut self) {
        self.pins.irq = self.ula.irq(Side::Parasite);
        self.pins.nmi = self.ula.parasite_nmi();
        self.pins.reset = self.ula.parasite_reset();
    }

    pub(super) fn host_read(&mut self, host_cycle: u64, address: u8) -> u8 {
        self.advance_to(host_cycle);
        let value = self.ula.read(Side::Host, address);
        self.wire_ula();
        value
    }

    pub(super) fn host_write(&mut self, host_cycle: u64, address: u8, value: u8) {
        self.advance_to(host_cycle);
        self.ula.write(Side::Host, address, value);
        if self.ula.parasite_reset() {
            self.reset_cpu();
        }
        self.wire_ula();
    }

    /// BREAK. It acts a little late, so that it comes at the same point even if a debugger has
    /// stopped the second processor ahead of the host.
    pub(super) fn reset(&mut self, host_cycle: u64) {
        self.advance_to(host_cycle + LONGEST_LEAD);
        self.ula.reset();
        self.reset_cpu();
        self.wire_ula();
    }

    fn reset_cpu(&mut self) {
        (self.pins.reset, self.is_booting) = (true, true);
        self.cpu.tick(&mut self.pins);
    }

    /// Whether it is whole, and near enough to the host's time to have been saved with it.
    #[cfg(feature = "snapshot")]
    pub(super) fn is_possible(&self, host_cycles: u64) -> bool {
        let apart = host_cycles.abs_diff(self.ticks / TICKS_PER_HOST_CYCLE);
        self.ram.len() == RAM_SIZE && self.has_whole_rom() && apart <= LONGEST_LEAD
    }
}

impl fmt::Debug for SecondProcessor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SecondProcessor")
            .field("tube", &self.tube)
            .field("cycles", &self.cycles)
            .field("registers", &format_args!("{}", self.registers()))
            .finish_non_exhaustive()
    }
}

/// The second processor.
impl Machine {
    /// The second processor, if one is fitted.
    pub fn second_processor(&self) -> Option<&SecondProcessor> {
        self.board.tube.as_deref()
    }

    /// Sets the second processor's registers, if one is fitted. It abandons any instruction that it
    /// is in the middle of.
    pub fn set_tube_registers(&mut self, registers: Registers) {
        self.note_tube_time();
        self.note(|| Input::TubeRegisters(registers));
        if let Some(second) = &mut self.board.tube {
            second.cpu.set_registers(registers);
            second.cpu.tick(&mut second.pins);
        }
    }

    #[cfg(feature = "workbench")]
    pub(crate) fn set_registers_of(&mut self, processor: Processor, registers: Registers) {
        match processor {
            Processor::Host => self.set_registers(registers),
            Processor::Tube => self.set_tube_registers(registers),
        }
    }

    /// As [`enter`](Self::enter), in the second processor and with its registers as they are.
    pub fn enter_on_tube(&mut self, address: u16) {
        let Some(mut registers) = self.second_processor().map(SecondProcessor::registers) else {
            return;
        };
        for byte in registers.pc.wrapping_sub(1).to_be_bytes() {
            _ = self.poke_in(Region::Tube, u16::from_be_bytes([1, registers.s]), &[byte]);
            registers.s = registers.s.wrapping_sub(1);
        }
        registers.pc = address;
        self.set_tube_registers(registers);
    }

    /// Comes before each change to the second processor, so that a replay makes the change at the
    /// same point even if a debugger had stopped it ahead of the host.
    pub(super) fn note_tube_time(&mut self) {
        if let Some(ticks) = self.second_processor().map(|second| second.ticks) {
            self.note(|| Input::TubeTime(ticks));
        }
    }

    pub(super) fn advance_tube_to_tick(&mut self, tick: u64) {
        let latest = (self.now + LONGEST_LEAD) * TICKS_PER_HOST_CYCLE;
        if let Some(second) = &mut self.board.tube {
            second.advance_to_tick(tick.min(latest));
            second.cpu.forget_earlier_instructions();
        }
    }
}

#[cfg(feature = "snapshot")]
stored!(struct SecondProcessor {
    tube: "tube", cpu: "cpu", pins: "pins", ula: "ula", ram: "ram" as bytes, rom: "rom" as bytes,
    is_booting: "booting", ticks: "ticks", cycles: "cycles";
    compiler = TubeCompiler::default(),
});
