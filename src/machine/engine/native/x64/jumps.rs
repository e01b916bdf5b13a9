//! Branches, jumps, calls and returns.
//!
//! Within a fragment they are the host's own. Between fragments they go through the table of
//! entries, so code is never patched, and a fragment is thrown away by clearing its entries.

use super::assembler::Arithmetic::{Adc, Add, And, Cmp, Or, Xor};
use super::assembler::Shift::Shl;
use super::assembler::Size::{Dword, Qword};
use super::assembler::{Address, Condition, Label, Register, Section};
use super::operands::page_entry;
use super::{AH, Compiler, ENTRIES, Exit, Instruction, LEFT, RAX, RCX, RDX, S};
use crate::cpu::{Mode, Operation};
use crate::machine::board::io_map::FIRST_AFTER_IO;
use crate::machine::engine::native::instruction::UNTAKEN_BRANCH_CYCLES;
use crate::machine::memory::{INDICES, PageTable};

fn entry(index: usize, plus: Option<Register>) -> Address {
    const SIZE: usize = size_of::<usize>();
    ENTRIES.at(index * SIZE).indexed(plus, SIZE)
}

impl Compiler<'_> {
    pub(super) fn jump(&mut self, instruction: &Instruction) {
        if instruction.mode == Mode::Relative {
            return self.branch(instruction);
        }
        self.settle_flags();
        match (instruction.operation, instruction.mode) {
            (Operation::Rts, _) => self.return_from_subroutine(),
            (Operation::Rti, _) => self.return_from_interrupt(),
            (operation, Mode::Absolute) => {
                if operation == Operation::Jsr {
                    for byte in (instruction.next() - 1).to_be_bytes() {
                        self.push(i32::from(byte));
                    }
                }
                match instruction.target() {
                    Some(target) => self.go_to(target, 0),
                    None => self.go_through(self.code_byte(1)),
                }
            }
            _ => {
                let pointer = self.locate(instruction);
                self.go_through(pointer);
            }
        }
    }

    /// The block has taken the cycles for a branch that is taken.
    fn branch(&mut self, instruction: &Instruction) {
        if instruction.operation == Operation::Bra {
            self.settle_flags();
            return self.take_branch(instruction);
        }
        let condition = self.test_for(instruction.operation);
        let inside = instruction
            .target()
            .and_then(|it| self.labels.get(&(it, 0)));
        let taken = inside.copied().unwrap_or_else(|| {
            let following = self.following.take();
            let taken = self.aside(Section::Cold, |this| this.take_branch(instruction));
            self.following = following;
            taken
        });
        self.asm.jump_if(condition, taken);
        self.go_to(
            instruction.next(),
            instruction.cycles - UNTAKEN_BRANCH_CYCLES,
        );
    }

    fn take_branch(&mut self, instruction: &Instruction) {
        if let Some(target) = instruction.target() {
            return self.go_to(target, 0);
        }
        let (next, step) = (i32::from(instruction.next()), self.step());
        self.asm.load_signed_byte(RAX, self.code_byte(1));
        self.asm.op(Add, Dword, RAX, next);
        self.unless_in_span(0, step);
        self.asm.mov(Dword, RCX, RAX);
        self.asm.op(Xor, Dword, RCX, next);
        self.asm.op(Cmp, Dword, RCX, 0x100);
        self.asm.op(Adc, Qword, LEFT, 0);
        self.go_within_span();
    }

    fn return_from_subroutine(&mut self) {
        self.pull_address(1);
        let undo = self.abandon_block(|this| {
            this.asm.decrement(S);
            this.asm.decrement(S);
            this.exit(Exit::Step, this.pc);
        });
        let elsewhere = self.aside(Section::Cold, |this| {
            this.asm.keep_word(RAX);
            this.asm.op(Cmp, Dword, RAX, i32::from(FIRST_AFTER_IO));
            this.asm.jump_if(Condition::ZERO, undo);
            this.go_anywhere(None, undo, this.jumped);
        });
        self.unless_in_span(1, elsewhere);
        self.go_within_span();
    }

    fn return_from_interrupt(&mut self) {
        self.pull_status();
        self.pull_address(0);
        let resumed = self.aside(Section::Exits, |this| {
            this.asm.op(Or, Dword, RAX, Exit::Resumed.at(0));
            this.asm.ret();
        });
        self.go_anywhere(None, resumed, resumed);
    }

    fn pull_address(&mut self, plus: i32) {
        self.pull(RDX);
        self.pull(RAX);
        self.join_address(plus);
    }

    /// Makes one address in RAX of a low byte in RDX and a high byte in RAX.
    fn join_address(&mut self, plus: i32) {
        self.asm.shift(Shl, Dword, RAX, 8);
        self.asm.lea(Dword, RAX, RAX.plus(plus).indexed(RDX, 1));
    }

    /// Goes to a known address, with `unused` cycles to give back. The flags must be settled.
    pub(super) fn go_to(&mut self, target: u16, unused: i32) {
        if self.following == Some(target) {
            self.owed = unused;
            return;
        }
        self.give_back(unused);
        if let Some(&label) = self.labels.get(&(target, 0)) {
            return self.asm.jump(label);
        } else if self.fragment.steps.contains(&target) {
            return self.exit(Exit::Step, target);
        }
        self.asm.mov(Dword, RAX, i32::from(target));
        if self.fragment.span.holds(target, 0) {
            let index = self.fragment.offset + usize::from(target);
            self.go_to_entry(entry(index, None), self.jumped);
        } else {
            self.go_anywhere(Some(target), self.jumped, self.jumped);
        }
    }

    fn go_through(&mut self, pointer: Address) {
        self.asm.load_byte(RDX, pointer);
        self.asm.load_byte(RAX, pointer.next());
        self.join_address(0);
        let elsewhere = self.aside(Section::Cold, |this| {
            this.go_anywhere(None, this.jumped, this.jumped);
        });
        self.unless_in_span(0, elsewhere);
        self.go_within_span();
    }

    /// Goes to `otherwise` unless RAX is in the fragment's span, and past `margin` bytes of it.
    fn unless_in_span(&mut self, margin: usize, otherwise: Label) {
        let addresses = &self.fragment.span.addresses;
        let (start, length) = (addresses.start + margin, addresses.len() - margin);
        self.asm.lea(Dword, RCX, RAX.plus(-(start as i32)));
        self.asm.op(Cmp, Dword, RCX, length as i32);
        self.asm.jump_if(Condition::NO_CARRY, otherwise);
    }

    fn go_within_span(&mut self) {
        self.go_to_entry(entry(self.fragment.offset, Some(RAX)), self.jumped);
    }

    /// Goes to the address in RAX, which may be `known`, or else to `absent` if no memory is there.
    fn go_anywhere(&mut self, known: Option<u16>, absent: Label, missing: Label) {
        let span = known.map(|target| self.memory.span_at(target));
        let entry = match span.filter(|it| it.is_fixed).and_then(|it| it.offset) {
            Some(offset) => entry(offset + usize::from(known.unwrap_or_default()), None),
            None => {
                if known.is_none() {
                    self.asm.load_byte(RCX, AH);
                }
                self.asm
                    .mov(Dword, RDX, page_entry(PageTable::READS, known));
                self.asm.test(Dword, RDX, RDX);
                self.asm.jump_if(Condition::NEGATIVE, absent);
                self.asm.op(And, Dword, RDX, INDICES as i32 - 1);
                self.asm.op(Add, Dword, RDX, RAX);
                entry(0, Some(RDX))
            }
        };
        if self.memory.may_map_by_code() {
            // The code there may need another map.
            self.asm
                .op(Cmp, Dword, page_entry(PageTable::CODE_ENDS, known), 0);
            self.asm.jump_if(Condition::ZERO, missing);
        }
        self.go_to_entry(entry, missing);
    }

    fn go_to_entry(&mut self, entry: Address, missing: Label) {
        self.asm.mov(Qword, RCX, entry);
        self.asm.test(Qword, RCX, RCX);
        self.asm.jump_if(Condition::ZERO, missing);
        self.asm.jump_to(RCX);
    }
}
