//! A function for each opcode, which runs it if it is direct, and ends by calling the next one's.
//!
//! The optimiser makes those calls jumps, and their arguments stay in the host's registers. They are
//! compiled for the NMOS and the CMOS chips, each with and without the tests for stops.

use std::hint::cold_path;

use super::direct::{BlankBus, DirectBus, Shape};
use super::followers::follower;
use super::interpreter::Watch;
use super::io;
use crate::cpu::variant::Fixed;
use crate::cpu::{Cpu, Hot, Kind, Mode, Opcode, Operation, for_each_opcode};
use crate::machine::board::Board;
use crate::machine::board::io_map::{FIRST_AFTER_IO, is_io};
use crate::machine::memory::{Bytes, CodeWindow, INDICES, PlainEnds};
use crate::machine::run::Trap;

const BRANCH_LENGTH: usize = 2;
const UNTAKEN_BRANCH_CYCLES: u64 = 2;
const TAKEN_BRANCH_CYCLES: u64 = 3;
const CROSSING_BRANCH_CYCLES: u64 = 4;

/// Takes the index of its opcode, the cycles that are left, the result that sets N and Z, and A.
pub type Handler = fn(&mut Context, &mut Bytes, usize, u64, u16, u8);

/// What the handlers share, but for their other arguments.
pub struct Context<'a> {
    /// Its hot registers are out of date until the chain of calls ends.
    pub cpu: Cpu<Kind>,
    /// Its memory's bytes are on loan to the handlers.
    pub board: &'a mut Board,
    pub plain_ends: PlainEnds,
    pub window: CodeWindow,
    pub irq_is_asserted: bool,
    /// The time at which no cycles are left.
    pub chain_end: u64,
    /// The cycles that were left when the chain ended.
    pub unused: u64,
    pub watch: Watch<'a>,
}

#[inline(always)]
pub const fn handlers<V: Fixed, const WATCHED: bool>() -> &'static [Handler; 256] {
    const {
        &for_each_opcode!(OPCODE => match V::KIND.decode(OPCODE) {
            opcode if !may_be_direct(opcode) => leave,
            Opcode { mode: Mode::Relative, .. } => handle_branch::<V, OPCODE, WATCHED>,
            _ => handle::<V, OPCODE, WATCHED>,
        })
    }
}

/// Leaving out what is rare keeps the rest small, and quick to compile.
const fn may_be_direct(opcode: Opcode) -> bool {
    use Operation::*;
    !matches!(
        opcode.operation,
        Brk | Jam | Ane | Lxa | Las | Sha | Shx | Shy | Tas | Arr | Rra | ShortNop | LongNop
    )
}

/// Ends the chain, with the instruction at `at` still to run.
#[inline(never)]
pub fn leave(context: &mut Context, _: &mut Bytes, at: usize, left: u64, result: u16, a: u8) {
    context
        .cpu
        .set_hot_registers(context.pc_at(at), Hot { result, a });
    context.unused = left;
}

impl Context<'_> {
    #[inline(always)]
    fn pc_at(&self, at: usize) -> u16 {
        at.wrapping_sub(self.window.offset) as u16
    }

    /// Whether the instruction at `at` is in the window, and no stop comes before it.
    #[inline(always)]
    fn may_start<const WATCHED: bool>(&self, at: usize) -> bool {
        at < self.window.end
            && (!WATCHED || self.watch.steps_left > 0 && !self.is_armed(at, self.watch.halts_at))
    }

    /// Whether the instruction may start, and its operand is an I/O address that has no trap.
    #[inline(always)]
    pub fn may_touch_io<const WATCHED: bool>(&self, at: usize, [_, low, high]: [u8; 3]) -> bool {
        let address = u16::from_le_bytes([low, high]);
        let is_armed = || self.watch.traps[usize::from(address)].has(Trap::READ | Trap::WRITE);
        is_io(address) && self.may_start::<WATCHED>(at) && !(WATCHED && is_armed())
    }

    #[inline(always)]
    fn is_armed(&self, at: usize, trap: Trap) -> bool {
        self.watch.traps[self.pc_at(at) as usize].has(trap)
    }

    /// The index of `pc`, if it is in the window.
    #[inline(always)]
    fn index_near(&self, pc: u16) -> Option<usize> {
        let at = self.window.offset + pc as usize;
        (self.window.start <= at && at < self.window.end).then_some(at % INDICES)
    }

    /// Where no memory answers, the fetch would get the last byte on the bus, which is not kept
    /// here. So a jump to there is not direct.
    #[inline(always)]
    fn may_jump_to(&self, pc: u16) -> bool {
        self.board.memory.answers(pc)
    }
}

/// Every instruction but the branches.
fn handle<V: Fixed, const OPCODE: u8, const WATCHED: bool>(
    context: &mut Context,
    bytes: &mut Bytes,
    at: usize,
    left: u64,
    result: u16,
    a: u8,
) {
    use Operation::*;
    macro_rules! is {
        ($operations:pat) => {
            const { matches!(V::KIND.decode(OPCODE).operation, $operations) }
        };
    }

    let at = at % INDICES;
    'direct: {
        if !context.may_start::<WATCHED>(at)
            || is!(Adc | Sbc | Isc) && context.cpu.is_in_decimal_mode()
            // These may unmask an IRQ that is waiting.
            || is!(Cli | Plp | Rti) && context.irq_is_asserted
        {
            break 'direct;
        }
        let mut cpu: Cpu<V> = context
            .cpu
            .with_hot_registers(context.pc_at(at), Hot { result, a });
        let shape = const { Shape::of(V::KIND.decode(OPCODE)) };
        let map = (context.board.memory.page_table(), context.plain_ends);
        let mut bus = DirectBus::<WATCHED>::new(map, bytes, context.watch.traps, at, shape);
        cpu.fetch_opcode(&mut bus);
        cpu.execute::<OPCODE>(&mut bus);
        let (cycles, writes, s) = (bus.cycles, bus.writes, cpu.stack_pointer());
        if !bus.is_direct
            || left < bus.most_cycles
            || WATCHED && s != context.cpu.stack_pointer() && !context.watch.stack_range.contains(s)
        {
            break 'direct;
        }

        let (next_pc, Hot { result, a }) = (cpu.pc(), cpu.hot_registers());
        let next = match is!(Jmp | Jsr | Rts | Rti) {
            true => context.index_near(next_pc),
            false => Some(at + const { V::KIND.decode(OPCODE).mode.length() as usize }),
        };
        if next.is_none() && !context.may_jump_to(next_pc) || is!(Rts) && next_pc == FIRST_AFTER_IO
        {
            break 'direct;
        }

        if let Some((index, value)) = writes[1] {
            bytes[index] = value;
        }
        if let Some((index, value)) = writes[0] {
            bytes[index] = value;
        }
        context.cpu.copy_cold_registers(&cpu);
        let left = left - cycles;
        return match next {
            Some(next) => go_on::<V, OPCODE, WATCHED>(context, bytes, next, left, result, a),
            None => go_far::<V, WATCHED>(context, bytes, next_pc.into(), left, result, a),
        };
    }
    cold_path();
    if const { io::is_plain(OPCODE) } {
        return handle_quiet_io::<V, OPCODE, WATCHED>(context, bytes, at, left, result, a);
    }
    leave(context, bytes, at, left, result, a);
}

/// A plain load or store that is not direct may still be a quiet access to a chip.
#[inline(never)]
fn handle_quiet_io<V: Fixed, const OPCODE: u8, const WATCHED: bool>(
    context: &mut Context,
    bytes: &mut Bytes,
    at: usize,
    left: u64,
    result: u16,
    a: u8,
) {
    let at = at % INDICES;
    let instruction = [OPCODE, bytes[at + 1], bytes[at + 2]];
    if left > io::MOST_CYCLES && context.may_touch_io::<WATCHED>(at, instruction) {
        let mut cpu: Cpu<V> = context.cpu.with_hot_registers(0, Hot { result, a });
        let now = context.chain_end - left;
        if let Some(after) = io::try_quietly::<V, OPCODE>(&mut cpu, context.board, instruction, now)
        {
            context.cpu.copy_cold_registers(&cpu);
            let (next, left) = (at + instruction.len(), context.chain_end - after);
            let Hot { result, a } = cpu.hot_registers();
            return go_on::<V, OPCODE, WATCHED>(context, bytes, next, left, result, a);
        }
    }
    leave(context, bytes, at, left, result, a);
}

/// A branch has a way on for each outcome, which the host then predicts apart.
fn handle_branch<V: Fixed, const OPCODE: u8, const WATCHED: bool>(
    context: &mut Context,
    bytes: &mut Bytes,
    at: usize,
    left: u64,
    result: u16,
    a: u8,
) {
    let at = at % INDICES;
    if context.may_start::<WATCHED>(at) && left >= CROSSING_BRANCH_CYCLES {
        let mut cpu: Cpu<V> = context.cpu.with_hot_registers(0, Hot { result, a });
        let mut bus = BlankBus(0);
        cpu.fetch_opcode(&mut bus);
        cpu.execute::<OPCODE>(&mut bus);
        let (is_taken, next) = (bus.0 > UNTAKEN_BRANCH_CYCLES, at + BRANCH_LENGTH);

        if !WATCHED || !context.is_armed(at, Trap::of_branch(is_taken)) {
            if !is_taken {
                let left = left - UNTAKEN_BRANCH_CYCLES;
                return go_on::<V, OPCODE, WATCHED>(context, bytes, next, left, result, a);
            }
            // An index has the same place in its page as its address, so it will do for one here.
            let distance = i16::from(bytes[at + 1].cast_signed());
            let target = next.wrapping_add_signed(distance.into());
            if target ^ next > usize::from(u8::MAX) {
                cold_path();
                return cross_page::<V, WATCHED>(context, bytes, at, left, result, a);
            }
            let left = left - TAKEN_BRANCH_CYCLES;
            return go_on::<V, OPCODE, WATCHED>(context, bytes, target % INDICES, left, result, a);
        }
    }
    cold_path();
    leave(context, bytes, at, left, result, a);
}

/// Takes a branch to another page, which may be in another window.
#[inline(never)]
fn cross_page<V: Fixed, const WATCHED: bool>(
    context: &mut Context,
    bytes: &mut Bytes,
    at: usize,
    left: u64,
    result: u16,
    a: u8,
) {
    let distance = bytes[at % INDICES + 1].cast_signed();
    let target = (context.pc_at(at + BRANCH_LENGTH)).wrapping_add_signed(distance.into());
    if !context.may_jump_to(target) {
        return leave(context, bytes, at, left, result, a);
    }
    let left = left - CROSSING_BRANCH_CYCLES;
    go_far::<V, WATCHED>(context, bytes, target.into(), left, result, a);
}

/// Goes from a jump that has taken effect to the address `pc`, and moves the window there.
#[inline(never)]
fn go_far<V: Fixed, const WATCHED: bool>(
    context: &mut Context,
    bytes: &mut Bytes,
    pc: usize,
    left: u64,
    result: u16,
    a: u8,
) {
    const JSR: u8 = 0x20;
    context.window = context.board.memory.page_table().code_window(pc as u16);
    let next = (context.window.offset + pc) % INDICES;
    go_on::<V, JSR, WATCHED>(context, bytes, next, left, result, a);
}

/// Goes from an instruction that has taken effect to the one at `next`.
#[inline(always)]
fn go_on<V: Fixed, const OPCODE: u8, const WATCHED: bool>(
    context: &mut Context,
    bytes: &mut Bytes,
    next: usize,
    left: u64,
    result: u16,
    a: u8,
) {
    if WATCHED {
        context.watch.steps_left -= 1;
    }
    let (handlers, opcode) = (handlers::<V, WATCHED>(), bytes[next]);
    macro_rules! try_followers {
        ($($rank:literal)*) => {$(
            if const { follower(OPCODE, $rank).is_some() } {
                let likely = const { follower(OPCODE, $rank) };
                if let Some(likely) = likely && opcode == likely {
                    return handlers[likely as usize](context, bytes, next, left, result, a);
                }
            }
        )*};
    }
    try_followers!(0 1 2);
    handlers[opcode as usize](context, bytes, next, left, result, a);
}
