//! An instruction as the compiler needs it, whatever the host.

use crate::cpu::{Kind, Mode, Operation};
use crate::machine::board::io_map::is_io;

/// What an instruction does with the byte that its mode finds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    Read,
    Write,
    Modify,
    /// It works on registers, the stack or the program counter.
    None,
}

impl Usage {
    pub fn writes(self) -> bool {
        matches!(self, Self::Write | Self::Modify)
    }
}

/// A *live* byte is one that the program has been seen to rewrite, so it is read each time. The
/// others are *baked* into the compiled code.
#[derive(Clone, Copy)]
pub struct Instruction {
    pub pc: u16,
    pub byte: u8,
    pub operation: Operation,
    pub mode: Mode,
    pub operand: u16,
    pub has_live_opcode: bool,
    pub has_live_operand: bool,
    pub usage: Usage,
    /// The most that it takes, unless a slow chip stretches it.
    pub cycles: i32,
    /// Whether one of those is for an index that carries into the high byte, and may not be needed.
    pub may_carry: bool,
    /// Whether it makes one access to a chip, in its last cycle, which compiled code can do itself.
    pub is_simple_io: bool,
}

pub const UNTAKEN_BRANCH_CYCLES: i32 = 2;

impl Instruction {
    /// `live` says which of the three bytes are. Gives `None` for what is left to the interpreter.
    pub fn decode(
        kind: Kind,
        pc: u16,
        bytes: [u8; 3],
        live: [bool; 3],
        has_io: bool,
    ) -> Option<Self> {
        let opcode = kind.decode(bytes[0]);
        let (operation, mode) = (opcode.operation, opcode.mode);
        let length = usize::from(mode.length());
        let mut instruction = Self {
            pc,
            byte: bytes[0],
            operation,
            mode,
            operand: u16::from_le_bytes([bytes[1], if length > 2 { bytes[2] } else { 0 }]),
            has_live_opcode: live[0],
            has_live_operand: live[1..length].contains(&true),
            usage: usage(operation, mode)?,
            cycles: 0,
            may_carry: false,
            is_simple_io: false,
        };
        instruction.is_simple_io = has_io
            && mode == Mode::Absolute
            && !instruction.has_live_operand
            && is_io(instruction.operand)
            && matches!(instruction.usage, Usage::Read | Usage::Write);
        instruction.count_cycles(kind);
        Some(instruction)
    }

    fn count_cycles(&mut self, kind: Kind) {
        use {Mode::*, Operation::*};
        let to_read = match self.mode {
            ZeroPage => 3,
            ZeroPageX | ZeroPageY | Absolute => 4,
            AbsoluteX | AbsoluteY | ZeroPageIndirect => 5,
            IndirectX | IndirectY => 6,
            _ => 2,
        };
        self.cycles = match (self.operation, self.mode) {
            (Pha | Php | Phx | Phy, _) | (Jmp, Absolute) => 3,
            (Pla | Plp | Plx | Ply, _) => 4,
            (Jmp, _) => 5 + i32::from(kind.is_cmos()),
            (Jsr | Rts | Rti, _) => 6,
            (_, Relative) => {
                let stays = |target: u16| target >> 8 == self.next() >> 8;
                4 - i32::from(self.target().is_some_and(stays))
            }
            _ if self.usage == Usage::Modify => to_read + 2,
            _ => to_read,
        };
        let is_cmos_shift = kind.is_cmos() && matches!(self.operation, Asl | Lsr | Rol | Ror);
        self.may_carry = matches!(self.mode, AbsoluteX | AbsoluteY | IndirectY)
            && (self.usage == Usage::Read || is_cmos_shift);
        if self.mode != IndirectY && !self.has_live_operand && self.operand as u8 == 0 {
            self.cycles -= i32::from(std::mem::take(&mut self.may_carry));
        }
    }

    pub fn next(&self) -> u16 {
        self.pc.wrapping_add(self.mode.length())
    }

    /// Where it branches, jumps or calls to, if that is known.
    pub fn target(&self) -> Option<u16> {
        match (self.operation, self.mode) {
            _ if self.has_live_operand => None,
            (_, Mode::Relative) => {
                let distance = (self.operand as u8).cast_signed();
                Some(self.next().wrapping_add_signed(distance.into()))
            }
            (Operation::Jmp | Operation::Jsr, Mode::Absolute) => Some(self.operand),
            _ => None,
        }
    }

    /// Whether the instruction after it may be run, at once or on a return.
    pub fn leads_on(&self) -> bool {
        use Operation::*;
        !matches!(self.operation, Jmp | Rts | Rti | Bra)
    }

    pub fn is_jump(&self) -> bool {
        !self.leads_on() || self.operation == Operation::Jsr || self.mode == Mode::Relative
    }

    pub fn ends_block(&self) -> bool {
        self.is_jump() || self.is_simple_io
    }

    /// Whether compiled code is sure to run it, and go on to the next.
    pub fn is_certain(&self) -> bool {
        use Mode::*;
        let is_local = matches!(
            self.mode,
            Implied | Accumulator | Immediate | ZeroPage | ZeroPageX | ZeroPageY
        );
        let may_unmask = matches!(self.operation, Operation::Cli | Operation::Plp);
        is_local && !may_unmask && !self.has_live_opcode && !self.is_jump()
    }

    /// The addresses of the bytes that are baked in.
    pub fn baked(&self) -> impl Iterator<Item = u16> + use<> {
        let length = if self.has_live_operand {
            1
        } else {
            self.mode.length()
        };
        self.pc + u16::from(self.has_live_opcode)..self.pc + length
    }
}

fn usage(operation: Operation, mode: Mode) -> Option<Usage> {
    use Operation::*;
    Some(match operation {
        _ if mode == Mode::Accumulator || mode == Mode::Relative => Usage::None,
        Nop if mode == Mode::Implied => Usage::None,
        Lda | Ldx | Ldy | Ora | And | Eor | Adc | Sbc | Cmp | Cpx | Cpy | Bit => Usage::Read,
        Nop | Lax | Anc | Alr => Usage::Read,
        Sta | Stx | Sty | Stz | Sax => Usage::Write,
        Asl | Lsr | Rol | Ror | Inc | Dec | Trb | Tsb => Usage::Modify,
        Slo | Rla | Sre | Rra | Dcp | Isc => Usage::Modify,
        Inx | Iny | Dex | Dey | Tax | Tay | Txa | Tya | Tsx | Txs => Usage::None,
        Clc | Sec | Cld | Cli | Sei | Clv => Usage::None,
        Pha | Php | Phx | Phy | Pla | Plp | Plx | Ply | Jmp | Jsr | Rts | Rti => Usage::None,
        _ => return None,
    })
}
