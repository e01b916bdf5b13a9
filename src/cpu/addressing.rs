//! The bus cycles that find an operand, and those that read, write or modify it.
//!
//! In a dead cycle, while it adds an index, the NMOS chip reads the half-made address. A CMOS chip
//! mostly reads the previous cycle's address again. Drass and Dr Jefyll's "6502 Dead Cycles"
//! (V1.1, 2018) lists every case, as checked on Visual 6502 and on a WDC 65C02.

use super::specialise::{Decoded, match_opcode};
use super::{Access, Bus, Cpu, Kind, Mode, Operation, Variant};

/// When an indexed address costs a cycle for the carry into its high byte.
#[derive(Clone, Copy)]
enum CarryCycle {
    /// A read that did not cross a page was right first time.
    IfCrossing,
    /// A write cannot be taken back, so it always waits.
    Always,
}

/// The address with `base`'s page, which the CPU has until the carry is added.
#[inline(always)]
pub(super) fn in_page_of(base: u16, address: u16) -> u16 {
    base & 0xFF00 | address & 0x00FF
}

#[inline(always)]
pub(super) fn crosses_page(from: u16, to: u16) -> bool {
    from ^ to > 0xFF
}

/// Whether the addition of `index`, which gave `address`, carried into the high byte.
#[inline(always)]
fn has_carried(address: u16, index: u8) -> bool {
    (address as u8) < index
}

impl<V: Variant> Cpu<V> {
    #[inline(always)]
    pub(crate) fn fetch_opcode(&mut self, bus: &mut impl Bus) -> u8 {
        let opcode = bus.read(self.pc, Access::Opcode);
        self.pc = self.pc.wrapping_add(1);
        opcode
    }

    #[inline(always)]
    pub(super) fn fetch(&mut self, bus: &mut impl Bus) -> u8 {
        let operand = bus.read(self.pc, Access::Operand);
        self.pc = self.pc.wrapping_add(1);
        operand
    }

    #[inline(always)]
    pub(super) fn fetch_word(&mut self, bus: &mut impl Bus) -> u16 {
        u16::from_le_bytes([self.fetch(bus), self.fetch(bus)])
    }

    /// The address of the byte of the program that was fetched last.
    #[inline(always)]
    pub(super) fn last_fetched(&self) -> u16 {
        self.pc.wrapping_sub(1)
    }

    /// A cycle with nothing to fetch still reads the next byte.
    #[inline(always)]
    pub(super) fn idle(&self, bus: &mut impl Bus) {
        bus.read(self.pc, Access::Dummy);
    }

    /// The cycles of an instruction that works on registers alone.
    #[inline(always)]
    pub(super) fn implied(&mut self, bus: &mut impl Bus) {
        self.poll_interrupts(bus);
        self.idle(bus);
    }

    /// The cycles of an instruction that reads its operand.
    #[inline(always)]
    pub(super) fn load<D: Decoded>(&mut self, decoded: D, bus: &mut impl Bus) -> u8 {
        let (address, access) = self.locate_operand(decoded, bus);
        self.poll_interrupts(bus);
        bus.read(address, access)
    }

    /// The cycles of ADC and SBC, to which a CMOS chip adds one in decimal mode.
    #[inline(always)]
    pub(super) fn load_addend<D: Decoded>(&mut self, decoded: D, bus: &mut impl Bus) -> u8 {
        let (address, access) = self.locate_operand(decoded, bus);
        if !(self.kind().is_cmos() && self.flags.decimal) {
            self.poll_interrupts(bus);
            return bus.read(address, access);
        }
        core::hint::cold_path();
        let value = bus.read(address, access);
        self.poll_interrupts(bus);
        // Only WDC's chip reads the operand again. On a BBC Micro with either of the others, the
        // cycle is not stretched when the operand is on the 1 MHz bus (dp111's 6502Timing). That
        // it reads the next opcode is a guess.
        let is_wdc = self.kind() == Kind::Wdc;
        bus.read(if is_wdc { address } else { self.pc }, Access::Dummy);
        value
    }

    /// All the cycles of a read but the last, which it describes.
    #[inline(always)]
    fn locate_operand<D: Decoded>(&mut self, decoded: D, bus: &mut impl Bus) -> (u16, Access) {
        match_opcode!(decoded: D.mode, {
            Mode::Immediate => {
                self.pc = self.pc.wrapping_add(1);
                (self.last_fetched(), Access::Operand)
            },
            _ => (self.address(decoded, bus, CarryCycle::IfCrossing), Access::Data),
        })
    }

    /// The cycles of an instruction that writes its operand.
    #[inline(always)]
    pub(super) fn store<D: Decoded>(&mut self, decoded: D, bus: &mut impl Bus, value: u8) {
        let address = self.address(decoded, bus, CarryCycle::Always);
        self.poll_interrupts(bus);
        bus.write(address, value, Access::Data);
    }

    /// The cycles of a read-modify-write. While it works out the new value, the NMOS chip writes
    /// the old one back, and a CMOS chip reads it again. Gives the new one.
    #[inline(always)]
    pub(super) fn modify<D: Decoded>(
        &mut self,
        decoded: D,
        bus: &mut impl Bus,
        change: impl FnOnce(&mut Self, u8) -> u8,
    ) -> u8 {
        if matches!(decoded.opcode().mode, Mode::Accumulator) {
            self.implied(bus);
            self.a = change(self, self.a);
            return self.a;
        }
        // A CMOS chip's shifts and rotations save the cycle for a carry that does not come.
        let is_cmos = self.kind().is_cmos();
        let carry = match decoded.opcode().operation {
            Operation::Inc | Operation::Dec => CarryCycle::Always,
            _ if is_cmos => CarryCycle::IfCrossing,
            _ => CarryCycle::Always,
        };
        let address = self.address(decoded, bus, carry);
        let old = bus.read(address, Access::Data);
        if is_cmos {
            bus.read(address, Access::Dummy);
        } else {
            bus.write(address, old, Access::Dummy);
        }
        let new = change(self, old);
        self.poll_interrupts(bus);
        bus.write(address, new, Access::Data);
        new
    }

    /// The stores whose value shares an internal bus with the address's high byte plus one. Each
    /// pulls the other's bits low, so across a page the address is spoilt too.
    #[inline(always)]
    pub(super) fn store_unstable(&mut self, bus: &mut impl Bus, mode: Mode, value: u8) {
        let base = match mode {
            Mode::IndirectY => {
                let pointer = self.fetch(bus);
                read_pointer(bus, pointer)
            }
            _ => self.fetch_word(bus),
        };
        let index = if mode == Mode::AbsoluteX {
            self.x
        } else {
            self.y
        };
        let address = base.wrapping_add(index.into());
        bus.read(in_page_of(base, address), Access::Dummy);
        let [low, high] = address.to_le_bytes();
        let [_, base_high] = base.to_le_bytes();
        let value = value & base_high.wrapping_add(1);
        let high = if high == base_high { high } else { value };
        self.poll_interrupts(bus);
        bus.write(u16::from_le_bytes([low, high]), value, Access::Data);
    }

    #[inline(always)]
    fn address<D: Decoded>(&mut self, decoded: D, bus: &mut impl Bus, carry: CarryCycle) -> u16 {
        if const { D::KNOWN.is_some() } {
            self.find_address(decoded, bus, carry)
        } else {
            self.find_address_out_of_line(decoded, bus, carry)
        }
    }

    /// One copy of all the addressing modes serves every operation, where the opcode is not known.
    #[inline(never)]
    fn find_address_out_of_line<D: Decoded>(
        &mut self,
        decoded: D,
        bus: &mut impl Bus,
        carry: CarryCycle,
    ) -> u16 {
        self.find_address(decoded, bus, carry)
    }

    #[inline(always)]
    fn find_address<D: Decoded>(
        &mut self,
        decoded: D,
        bus: &mut impl Bus,
        carry: CarryCycle,
    ) -> u16 {
        match_opcode!(decoded: D.mode, {
            Mode::ZeroPage => self.fetch(bus).into(),
            Mode::ZeroPageX => self.zero_page_indexed(bus, self.x).into(),
            Mode::ZeroPageY => self.zero_page_indexed(bus, self.y).into(),
            Mode::AbsoluteX => self.absolute_indexed(bus, self.x, carry),
            Mode::AbsoluteY => self.absolute_indexed(bus, self.y, carry),
            Mode::IndirectX => {
                let pointer = self.zero_page_indexed(bus, self.x);
                read_pointer(bus, pointer)
            },
            Mode::IndirectY => self.indirect_indexed(bus, carry),
            Mode::ZeroPageIndirect => {
                let pointer = self.fetch(bus);
                read_pointer(bus, pointer)
            },
            _ => self.fetch_word(bus),
        })
    }

    #[inline(always)]
    fn dead_cycle(&self, bus: &mut impl Bus, on_nmos: u16, on_cmos: u16) {
        let is_cmos = self.kind().is_cmos();
        bus.read(if is_cmos { on_cmos } else { on_nmos }, Access::Dummy);
    }

    #[inline(always)]
    fn zero_page_indexed(&mut self, bus: &mut impl Bus, index: u8) -> u8 {
        let base = self.fetch(bus);
        self.dead_cycle(bus, base.into(), self.last_fetched());
        base.wrapping_add(index)
    }

    /// Within a page, even a CMOS chip reads the address that it is about to write.
    #[inline(always)]
    fn absolute_indexed(&mut self, bus: &mut impl Bus, index: u8, carry: CarryCycle) -> u16 {
        let base = self.fetch_word(bus);
        let address = base.wrapping_add(index.into());
        let crosses = has_carried(address, index);
        if crosses || matches!(carry, CarryCycle::Always) {
            let on_cmos = if crosses {
                self.last_fetched()
            } else {
                address
            };
            self.dead_cycle(bus, in_page_of(base, address), on_cmos);
        }
        address
    }

    #[inline(always)]
    fn indirect_indexed(&mut self, bus: &mut impl Bus, carry: CarryCycle) -> u16 {
        let pointer = self.fetch(bus);
        let base = read_pointer(bus, pointer);
        let address = base.wrapping_add(self.y.into());
        if has_carried(address, self.y) || matches!(carry, CarryCycle::Always) {
            let previous = pointer.wrapping_add(1).into();
            self.dead_cycle(bus, in_page_of(base, address), previous);
        }
        address
    }
}

/// A pointer at `&FF` has its high byte at `&00`.
#[inline(always)]
fn read_pointer(bus: &mut impl Bus, pointer: u8) -> u16 {
    let low = bus.read(pointer.into(), Access::Data);
    let high = bus.read(pointer.wrapping_add(1).into(), Access::Data);
    u16::from_le_bytes([low, high])
}
