//! For an interpreter that keeps the most used registers in the host's own.
//!
//! The hot registers are PC, A and the result that N and Z come from. The rest are cold.

use core::marker::PhantomData;

use super::specialise::Known;
use super::variant::Fixed;
use super::{Bus, Cpu, Variant};

/// The hot registers other than PC.
#[derive(Clone, Copy)]
pub(crate) struct Hot {
    pub result: u16,
    pub a: u8,
}

impl<V: Variant> Cpu<V> {
    #[inline(always)]
    pub(crate) fn pc(&self) -> u16 {
        self.pc
    }

    #[inline(always)]
    pub(crate) fn hot_registers(&self) -> Hot {
        let (result, a) = (self.flags.result, self.a);
        Hot { result, a }
    }

    #[inline(always)]
    pub(crate) fn set_hot_registers(&mut self, pc: u16, hot: Hot) {
        (self.pc, self.flags.result, self.a) = (pc, hot.result, hot.a);
    }

    /// A CPU with these hot registers and this one's cold ones, about to run an instruction.
    #[inline(always)]
    pub(crate) fn with_hot_registers<W: Variant>(&self, pc: u16, hot: Hot) -> Cpu<W> {
        let mut copy = Cpu::of(W::default());
        copy.copy_cold_registers(self);
        copy.set_hot_registers(pc, hot);
        copy
    }

    /// Field by field, so that the optimiser can leave out each one that has not changed.
    #[inline(always)]
    pub(crate) fn copy_cold_registers(&mut self, other: &Cpu<impl Variant>) {
        (self.x, self.y, self.s) = (other.x, other.y, other.s);
        self.flags.carry = other.flags.carry;
        self.flags.overflow = other.flags.overflow;
        self.flags.decimal = other.flags.decimal;
        self.flags.irq_disable = other.flags.irq_disable;
    }

    /// A step that is known to run `OPCODE`, which must mean to this CPU what it does to a `W`.
    #[inline(always)]
    pub(crate) fn step_known<W: Fixed, const OPCODE: u8>(&mut self, bus: &mut impl Bus) {
        self.fetch_opcode(bus);
        self.perform(Known::<W, OPCODE>(PhantomData), bus);
    }

    #[inline(always)]
    pub(crate) fn stack_pointer(&self) -> u8 {
        self.s
    }

    #[inline(always)]
    pub(crate) fn is_in_decimal_mode(&self) -> bool {
        self.flags.decimal
    }
}
