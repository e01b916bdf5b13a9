//! From an addressing mode to a byte of the host's memory.
//!
//! Where the map is fixed, or is the one that the code itself is running from, an address becomes
//! an index at compile time. Otherwise it goes through the page table, which refuses I/O.

use super::assembler::Arithmetic::{Adc, Add, Cmp};
use super::assembler::Shift::Shl;
use super::assembler::Size::{Byte, Dword, Qword};
use super::assembler::{Address, Condition, Label, Operand, Register, Section};
use super::{AH, ARGUMENTS, BAKED, BYTES, CONTEXT, LEFT, PAGES, RAX, RCX, RDX, X, Y};
use super::{Compiler, Instruction, load_after_call, save_before_call};
use crate::cpu::Mode;
use crate::machine::Paging;
use crate::machine::engine::native::cache::FIRST_COMPILED;
use crate::machine::engine::native::instruction::Usage;
use crate::machine::engine::native::io;
use crate::machine::memory::{INDICES, PageTable};

const PAGE: i32 = 0x100;

/// An index into memory: a constant, and perhaps a register to add to it.
#[derive(Clone, Copy)]
struct Index(usize, Option<Register>);

impl Index {
    fn of(self, array: Register) -> Address {
        array.at(self.0).indexed(self.1, 1)
    }
}

/// An entry in one of the [`PageTable`]'s arrays, for a known address or for the page in RCX.
pub fn page_entry(array: usize, address: Option<u16>) -> Address {
    match address {
        Some(address) => PAGES.at(array + usize::from(address >> 8) * size_of::<u32>()),
        None => PAGES.at(array).indexed(RCX, size_of::<u32>()),
    }
}

impl Compiler<'_> {
    /// One of this instruction's own bytes.
    pub(super) fn code_byte(&self, at: usize) -> Address {
        BYTES.at(self.fragment.offset + usize::from(self.pc) + at)
    }

    /// The byte that an instruction reads.
    pub(super) fn source(&mut self, instruction: &Instruction) -> Operand {
        match instruction.mode {
            Mode::Immediate if instruction.has_live_operand => self.code_byte(1).into(),
            Mode::Immediate => i32::from(instruction.operand).into(),
            _ if instruction.is_simple_io => {
                let reader = io::reader(self.host_paging(), instruction.operand);
                self.call(reader as usize, i32::from(instruction.operand));
                RAX.into()
            }
            _ => self.locate(instruction).into(),
        }
    }

    pub(super) fn write_io(&mut self, address: u16, value: Operand) {
        self.asm.load_byte(ARGUMENTS[2], value);
        let site = u32::from(self.pc) << 16 | u32::from(address);
        let writer = io::writer(self.host_paging(), address);
        self.call(writer as usize, site.cast_signed());
    }

    fn host_paging(&self) -> Paging {
        self.memory.host_paging().expect("only the host has I/O")
    }

    /// Makes a store to memory. If the beam is near, a function does, and compiled code goes on.
    pub(super) fn store(&mut self, instruction: &Instruction) {
        let place = self.locate(instruction);
        let byte = self.stored_byte(instruction);
        self.asm.mov(Byte, place, byte);
        let Some(near_beam) = self.near_beam.take() else {
            return;
        };
        let (done, step) = (self.asm.label(), self.step());
        self.asm.bind(done);
        self.aside(Section::Exits, |this| {
            this.asm.bind(near_beam);
            this.find_address(instruction);
            this.asm.keep_word(RAX);
            let later = this.unspent - instruction.cycles;
            this.asm.op(Add, Dword, RAX, later << 16);
            let byte = this.stored_byte(instruction);
            this.asm.load_byte(ARGUMENTS[2], byte);
            this.call(io::write_near_beam as *const () as usize, RAX);
            this.asm.test(Dword, RAX, RAX);
            this.asm.jump_if(Condition::NOT_ZERO, step);
            this.asm.jump(done);
        });
    }

    /// Where to go when the page table refuses an access: to a step, or to a label that
    /// [`store`](Self::store) binds.
    fn refusal(&mut self, usage: Usage) -> Label {
        if usage != Usage::Write || !self.minds_beam {
            return self.step();
        }
        let label = self.near_beam.unwrap_or_else(|| self.asm.label());
        *self.near_beam.insert(label)
    }

    fn call(&mut self, function: usize, argument: impl Into<Operand>) {
        save_before_call(&mut self.asm);
        self.asm.mov(Qword, ARGUMENTS[0], CONTEXT);
        self.asm.mov(Dword, ARGUMENTS[1], argument);
        self.asm.load_address(RAX, function);
        self.asm.call(RAX);
        load_after_call(&mut self.asm);
    }

    /// Finds an instruction's byte, or jumps to its [refusal](Self::refusal). The result uses no
    /// scratch but RAX.
    pub(super) fn locate(&mut self, instruction: &Instruction) -> Address {
        use Mode::*;
        let (register, usage) = (index_register(instruction.mode), instruction.usage);
        let (base, is_live) = (instruction.operand, instruction.has_live_operand);
        let index = match instruction.mode {
            ZeroPage | ZeroPageX | ZeroPageY => {
                return self.in_zero_page(instruction, register, RAX).of(BYTES);
            }
            IndirectX | IndirectY | ZeroPageIndirect => {
                self.find_address(instruction);
                let high = self.memory.bytes()[usize::from((base as u8).wrapping_add(1))];
                self.index_near(u16::from(high) << 8, usage)
            }
            _ if is_live => {
                self.find_address(instruction);
                self.index_near(base, usage)
            }
            _ => self.absolute(base, register, usage),
        };

        let reach = if index.1.is_some() { 0xFF } else { 0 };
        if usage.writes() && (index.1 == Some(RAX) || index.0 + reach >= FIRST_COMPILED) {
            self.asm.op(Cmp, Byte, index.of(BAKED), 0);
            self.step_if(Condition::NOT_ZERO);
        }
        // The cycle for a carry has been taken, and is given back if there is none.
        if let Some(register) = register.filter(|_| instruction.may_carry) {
            match is_live || instruction.mode == IndirectY {
                true => self.asm.op(Cmp, Dword, RDX, PAGE),
                false => self
                    .asm
                    .op(Cmp, Dword, register, PAGE - i32::from(base as u8)),
            }
            self.asm.op(Adc, Qword, LEFT, 0);
        }
        index.of(BYTES)
    }

    fn in_zero_page(&mut self, of: &Instruction, plus: Option<Register>, to: Register) -> Index {
        match (of.has_live_operand, plus) {
            (false, None) => return Index(of.operand.into(), None),
            (false, Some(_)) if of.operand == 0 => return Index(0, plus),
            (false, Some(plus)) => {
                self.asm.lea(Dword, to, plus.plus(of.operand.into()));
                self.asm.load_byte(to, to);
            }
            (true, _) => {
                self.asm.load_byte(to, self.code_byte(1));
                if let Some(plus) = plus {
                    self.asm.op(Add, Byte, to, plus);
                }
            }
        }
        Index(0, Some(to))
    }

    /// Loads RDX and RAX with a pointer's low and high bytes. The host could load both at once, but
    /// would stall if one had just been written.
    fn read_pointer(&mut self, instruction: &Instruction, plus: Option<Register>) {
        let low = self.in_zero_page(instruction, plus, RCX);
        self.asm.load_byte(RDX, low.of(BYTES));
        let high = match low {
            Index(low, None) => Index((low + 1) % PAGE as usize, None),
            Index(_, Some(low)) => {
                self.asm.mov(Dword, RCX, low);
                self.asm.increment(RCX);
                Index(0, Some(RCX))
            }
        };
        self.asm.load_byte(RAX, high.of(BYTES));
    }

    /// Puts a whole address in RAX, where it may run past `&FFFF`, and the sum of its low byte and
    /// its index in RDX.
    fn find_address(&mut self, instruction: &Instruction) {
        let mut plus = index_register(instruction.mode);
        match instruction.mode {
            Mode::IndirectX => self.read_pointer(instruction, plus.take()),
            Mode::IndirectY | Mode::ZeroPageIndirect => self.read_pointer(instruction, None),
            _ => {
                self.asm.load_byte(RDX, self.code_byte(1));
                self.asm.load_byte(RAX, self.code_byte(2));
            }
        }
        if let Some(plus) = plus {
            self.asm.op(Add, Dword, RDX, plus);
        }
        self.asm.shift(Shl, Dword, RAX, 8);
        self.asm.op(Add, Dword, RAX, RDX);
    }

    /// Turns the address in RAX, which is `likely` to be near, into its index.
    fn index_near(&mut self, likely: u16, usage: Usage) -> Index {
        let writes = usage.writes();
        // In main RAM, an address is its own index. The host's later loads may wait for a store's
        // address, so it is better to test the table than to add from it.
        let unpaged = self.memory.span_at(0).addresses.end;
        let otherwise = if usize::from(likely) < unpaged && !(writes && self.minds_beam) {
            self.asm.op(Cmp, Dword, RAX, unpaged as i32);
            Condition::NO_CARRY
        } else if writes && self.memory.span_at(likely).offset == Some(0) {
            self.asm.keep_word(RAX);
            self.asm.load_byte(RCX, AH);
            self.asm
                .op(Cmp, Dword, page_entry(PageTable::WRITES, None), 0);
            Condition::NOT_ZERO
        } else {
            return self.look_up(usage);
        };
        let found = self.asm.label();
        let elsewhere = self.aside(Section::Cold, |this| {
            this.look_up(usage);
            this.asm.jump(found);
        });
        self.asm.jump_if(otherwise, elsewhere);
        self.asm.bind(found);
        Index(0, Some(RAX))
    }

    fn absolute(&mut self, base: u16, plus: Option<Register>, usage: Usage) -> Index {
        let writes = usage.writes();
        let (span, reach) = (self.memory.span_at(base), plus.map_or(0, |_| 0xFF));
        let is_known = span.is_fixed || span.addresses == self.fragment.span.addresses;
        // Compiled code does not run while the beam reads the pages below these.
        let may_be_guarded = self.minds_beam && usize::from(base) + reach >= FIRST_COMPILED;
        match (span.offset, plus) {
            (Some(offset), _)
                if is_known && span.holds(base, reach) && (!writes || span.is_ram) =>
            {
                if writes && may_be_guarded {
                    for page in base >> 8..=(base + reach as u16) >> 8 {
                        let entry = page_entry(PageTable::WRITES, Some(page << 8));
                        self.asm.op(Cmp, Dword, entry, offset as i32);
                        let refusal = self.refusal(usage);
                        self.asm.jump_if(Condition::NOT_ZERO, refusal);
                    }
                }
                Index(offset + usize::from(base), plus)
            }
            (_, Some(plus)) if !span.holds(base, reach) || writes && base as u8 != 0 => {
                self.asm.lea(Dword, RAX, plus.plus(base.into()));
                self.look_up(usage)
            }
            _ => {
                self.asm
                    .mov(Dword, RAX, page_entry(array(usage), Some(base)));
                self.check_index(usage);
                if let Some(plus) = plus {
                    self.asm.op(Add, Dword, RAX, plus);
                }
                Index(base.into(), Some(RAX))
            }
        }
    }

    /// Turns the address in RAX, which may have run past `&FFFF`, into its index.
    fn look_up(&mut self, usage: Usage) -> Index {
        self.asm.keep_word(RAX);
        self.asm.load_byte(RCX, AH);
        self.asm.op(Add, Dword, RAX, page_entry(array(usage), None));
        self.check_index(usage);
        Index(0, Some(RAX))
    }

    fn check_index(&mut self, usage: Usage) {
        self.asm.op(Cmp, Dword, RAX, INDICES as i32);
        let refusal = self.refusal(usage);
        self.asm.jump_if(Condition::NO_CARRY, refusal);
    }
}

fn index_register(mode: Mode) -> Option<Register> {
    use Mode::*;
    match mode {
        ZeroPageX | AbsoluteX | AbsoluteIndirectX | IndirectX => Some(X),
        ZeroPageY | AbsoluteY | IndirectY => Some(Y),
        _ => None,
    }
}

fn array(usage: Usage) -> usize {
    if usage.writes() {
        PageTable::WRITES
    } else {
        PageTable::READS
    }
}
