//! A bus on which to try an instruction, to see whether it is direct.
//!
//! It holds back the writes, so an instruction that proves not to be can be run again on another
//! bus. There is then no second description of the 6502 to get wrong. It is compiled for one opcode
//! at a time, and all that the optimiser leaves of it is a test or two.

use std::hint::cold_path;

use crate::cpu::{Access, Bus, Mode, Opcode, Operation};
use crate::machine::memory::{Bytes, INDICES, PageTable, PlainEnds};
use crate::machine::run::{Trap, Traps};

const STACK_PAGE: usize = 1;

/// What is known of an instruction's accesses from its opcode alone.
#[derive(Clone, Copy)]
pub struct Shape {
    /// How many of its first data accesses are in zero page or the stack, which are never paged.
    low_accesses: u8,
    /// Whether it adds an index to a whole address, which may cost a dummy cycle for the carry.
    may_carry: bool,
}

impl Shape {
    pub const fn of(Opcode { operation, mode }: Opcode) -> Self {
        use Mode::*;
        Self {
            low_accesses: match (operation, mode) {
                (Operation::Jsr, _) | (_, Implied | ZeroPage | ZeroPageX | ZeroPageY) => u8::MAX,
                (_, IndirectX | IndirectY | ZeroPageIndirect) => 2,
                _ => 0,
            },
            may_carry: matches!(mode, AbsoluteX | AbsoluteY | IndirectY),
        }
    }
}

/// With `WATCHED`, an access to an armed address is not direct. Without it, zero page and the stack
/// are taken to have no guards.
pub struct DirectBus<'a, const WATCHED: bool> {
    pages: &'a PageTable,
    plain_ends: PlainEnds,
    bytes: &'a Bytes,
    traps: &'a Traps,
    /// The index of the instruction's next byte.
    code: usize,
    shape: Shape,
    pub cycles: u64,
    /// Those, counting the cycle for a carry whether or not it came, so that it is a constant.
    pub most_cycles: u64,
    /// The index and value of each write, the latest first. JSR makes two.
    pub writes: [Option<(usize, u8)>; 2],
    pub is_direct: bool,
}

impl<'a, const WATCHED: bool> DirectBus<'a, WATCHED> {
    #[inline(always)]
    pub fn new(
        (pages, plain_ends): (&'a PageTable, PlainEnds),
        bytes: &'a Bytes,
        traps: &'a Traps,
        code: usize,
        shape: Shape,
    ) -> Self {
        Self {
            pages,
            plain_ends,
            bytes,
            traps,
            code,
            shape,
            cycles: 0,
            most_cycles: shape.may_carry as u64,
            writes: [None; 2],
            is_direct: true,
        }
    }

    #[inline(always)]
    fn check_trap(&mut self, address: u16, trap: Trap) {
        if WATCHED {
            self.is_direct &= !self.traps[address as usize].has(trap);
        }
    }

    #[inline(always)]
    fn check_index(&mut self, index: usize) -> usize {
        if index < INDICES {
            return index;
        }
        cold_path();
        self.is_direct = false;
        0
    }
}

/// Dummy cycles are only counted. One can touch I/O only if its instruction's real access is in I/O
/// or the page above, which the page table guards, or if it is the last cycle of RTS.
impl<const WATCHED: bool> Bus for DirectBus<'_, WATCHED> {
    #[inline(always)]
    fn read(&mut self, address: u16, access: Access) -> u8 {
        self.cycles += 1;
        match access {
            Access::Dummy => {
                self.most_cycles += !self.shape.may_carry as u64;
                0
            }
            Access::Opcode | Access::Operand => {
                self.most_cycles += 1;
                // A JSR in the stack page may have pushed over its own last byte.
                if let Some(_pushed) = self.writes[0] {
                    self.is_direct &= self.code >> 8 != STACK_PAGE;
                }
                self.code += 1;
                self.bytes[self.code - 1]
            }
            _ => {
                self.most_cycles += 1;
                self.check_trap(address, Trap::READ);
                if self.shape.low_accesses > 0 {
                    self.shape.low_accesses -= 1;
                    return self.bytes[address as usize];
                }
                self.shape.may_carry = false;
                // Most reads are of main RAM, and the host need not wait for the table to make them.
                if address < self.plain_ends.reads {
                    return self.bytes[address as usize];
                }
                cold_path();
                self.bytes[self.check_index(self.pages.direct_read(address))]
            }
        }
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8, access: Access) {
        self.cycles += 1;
        self.most_cycles += 1;
        if matches!(access, Access::Dummy) {
            return;
        }
        self.check_trap(address, Trap::WRITE);
        let index = if self.shape.low_accesses > 0 {
            if WATCHED {
                self.is_direct &= !self.pages.guards_write(address);
            }
            address as usize
        } else if address >= self.plain_ends.writes {
            cold_path();
            self.check_index(self.pages.direct_write(address))
        } else {
            address as usize
        };
        self.writes = [Some((index, value)), self.writes[0]];
    }
}

/// Only counts cycles, and gives zero for every byte. A branch that is tried on it goes nowhere,
/// and takes a cycle more if it is taken.
pub struct BlankBus(pub u64);

impl Bus for BlankBus {
    #[inline(always)]
    fn read(&mut self, _: u16, _: Access) -> u8 {
        self.0 += 1;
        0
    }

    #[inline(always)]
    fn write(&mut self, _: u16, _: u8, _: Access) {
        self.0 += 1;
    }
}
