//! Each instruction that goes on to the next.

use super::assembler::Size::{Byte, Dword};
use super::assembler::{Address, Arithmetic, Operand, Register, Shift};
use super::{A, BYTES, CONTEXT, Compiler, Context, Instruction, RAX, RCX, RESULT, S, X, Y, field};
use crate::cpu::Mode;
use crate::cpu::Operation::{self, *};
use crate::machine::engine::native::instruction::Usage;

const STACK: usize = 0x100;

/// The byte that a stack pointer points to.
pub fn on_stack(pointer: Register) -> Address {
    BYTES.at(STACK).indexed(pointer, 1)
}

impl Compiler<'_> {
    pub(super) fn perform(&mut self, instruction: &Instruction) {
        let operation = instruction.operation;
        match instruction.usage {
            Usage::Read if operation == Bit && instruction.mode == Mode::Immediate => {
                let source = self.source(instruction);
                self.asm.load_byte(RCX, source);
                self.test_zero();
            }
            Usage::Read => {
                let source = self.source(instruction);
                self.read(operation, source);
            }
            Usage::Write => self.write(instruction),
            Usage::Modify => {
                let place = self.locate(instruction);
                self.modify(operation, place);
            }
            Usage::None if instruction.mode == Mode::Accumulator => self.change(operation, A),
            Usage::None => self.implied(operation),
        }
    }

    fn read(&mut self, operation: Operation, source: Operand) {
        match operation {
            Lda => self.load(A, source),
            Ldx => self.load(X, source),
            Ldy => self.load(Y, source),
            Ora => self.combine(Arithmetic::Or, source),
            And => self.combine(Arithmetic::And, source),
            Eor => self.combine(Arithmetic::Xor, source),
            Adc => self.sum([Arithmetic::Add, Arithmetic::Adc], false, source),
            Sbc => self.sum([Arithmetic::Sub, Arithmetic::Sbb], true, source),
            Cmp => self.compare(A, source),
            Cpx => self.compare(X, source),
            Cpy => self.compare(Y, source),
            Bit => {
                self.asm.load_byte(RCX, source);
                self.test_bits();
            }
            Lax => {
                self.load(A, source);
                self.copy(X, A);
            }
            Alr => {
                self.read(And, source);
                self.change(Lsr, A);
            }
            Anc => {
                self.read(And, source);
                self.asm.op(Arithmetic::Cmp, Byte, A, 0x80);
                self.take_carry(true);
            }
            Nop => {}
            _ => unreachable!("{operation:?} does not read"),
        }
    }

    fn write(&mut self, instruction: &Instruction) {
        if instruction.is_simple_io {
            let value = self.stored_byte(instruction);
            self.write_io(instruction.operand, value);
        } else {
            self.store(instruction);
        }
    }

    /// What a store writes. It uses no scratch but RCX.
    pub(super) fn stored_byte(&mut self, instruction: &Instruction) -> Operand {
        match instruction.operation {
            Sta => A.into(),
            Stx => X.into(),
            Sty => Y.into(),
            Sax => {
                self.asm.mov(Dword, RCX, A);
                self.asm.op(Arithmetic::And, Dword, RCX, X);
                RCX.into()
            }
            _ => 0.into(),
        }
    }

    fn modify(&mut self, operation: Operation, place: Address) {
        // Most of the NMOS chip's undocumented opcodes are two operations at once.
        let (change, then) = match operation {
            Slo => (Asl, Some(Ora)),
            Rla => (Rol, Some(And)),
            Sre => (Lsr, Some(Eor)),
            Rra => (Ror, Some(Adc)),
            Dcp => (Dec, Some(Cmp)),
            Isc => (Inc, Some(Sbc)),
            _ => (operation, None),
        };
        let sets_result = then.is_none() && !matches!(operation, Trb | Tsb);
        let value = if sets_result { RESULT } else { RCX };
        self.asm.load_byte(value, place);
        self.change(change, value);
        self.asm.mov(Byte, place, value);
        if let Some(then) = then {
            self.read(then, value.into());
        }
    }

    /// The middle of a read-modify-write.
    fn change(&mut self, operation: Operation, value: Register) {
        if matches!(operation, Rol | Ror) {
            self.give_carry(false);
        }
        match operation {
            Inc => self.asm.increment(value),
            Dec => self.asm.decrement(value),
            Asl => self.asm.op(Arithmetic::Add, Byte, value, value),
            Rol => self.asm.op(Arithmetic::Adc, Byte, value, value),
            Lsr => self.asm.shift(Shift::Shr, Byte, value, 1),
            Ror => self.asm.shift(Shift::Rcr, Byte, value, 1),
            _ => {
                self.test_zero();
                self.asm.op(Arithmetic::Or, Byte, value, A);
                if operation == Trb {
                    self.asm.op(Arithmetic::Xor, Byte, value, A);
                }
                return;
            }
        }
        if !matches!(operation, Inc | Dec) {
            self.take_carry(false);
        }
        self.flags.result = value;
    }

    fn implied(&mut self, operation: Operation) {
        match operation {
            Inx => self.change(Inc, X),
            Iny => self.change(Inc, Y),
            Dex => self.change(Dec, X),
            Dey => self.change(Dec, Y),
            Tax => self.copy(X, A),
            Tay => self.copy(Y, A),
            Txa => self.copy(A, X),
            Tya => self.copy(A, Y),
            Tsx => self.copy(X, S),
            Txs => self.asm.mov(Dword, S, X),
            Clc | Sec => self.flags.know_carry(operation == Sec),
            Cli | Sei => self.set_irq_disable(operation == Sei),
            Clv => self.asm.mov(Byte, field!(overflow), 0),
            Pha => self.push(A),
            Phx => self.push(X),
            Phy => self.push(Y),
            Php => {
                self.pack_status();
                self.push(RAX);
            }
            Pla => self.pull_result(A),
            Plx => self.pull_result(X),
            Ply => self.pull_result(Y),
            Plp => self.pull_status(),
            Cld | Nop => {}
            _ => unreachable!("{operation:?} has an operand"),
        }
    }

    fn load(&mut self, register: Register, source: Operand) {
        self.asm.load_byte(register, source);
        self.flags.result = register;
    }

    fn copy(&mut self, to: Register, from: Register) {
        self.asm.mov(Dword, to, from);
        self.flags.result = to;
    }

    fn combine(&mut self, operation: Arithmetic, source: Operand) {
        self.asm.op(operation, Byte, A, source);
        self.flags.result = A;
    }

    fn sum(&mut self, [plain, with_carry]: [Arithmetic; 2], borrows: bool, source: Operand) {
        if self.flags.known_carry() == Some(borrows) {
            self.combine(plain, source);
        } else {
            self.give_carry(borrows);
            self.combine(with_carry, source);
        }
        self.take_overflow();
        self.take_carry(borrows);
    }

    fn compare(&mut self, register: Register, source: Operand) {
        self.copy(RESULT, register);
        self.asm.op(Arithmetic::Sub, Byte, RESULT, source);
        self.take_carry(true);
    }

    pub(super) fn push(&mut self, value: impl Into<Operand>) {
        self.asm.mov(Byte, on_stack(S), value);
        self.asm.decrement(S);
    }

    pub(super) fn pull(&mut self, to: Register) {
        self.asm.increment(S);
        self.asm.load_byte(to, on_stack(S));
    }

    fn pull_result(&mut self, to: Register) {
        self.pull(to);
        self.flags.result = to;
    }

    pub(super) fn pull_status(&mut self) {
        self.asm.mov(Dword, RCX, S);
        self.asm.increment(RCX);
        self.asm.load_byte(RAX, on_stack(RCX));
        self.unpack_status();
        self.asm.increment(S);
    }
}
