//! The inner loop, where nearly all the time goes. It runs direct instructions, and returns at the
//! first that is not.
//!
//! Each opcode has a handler of its own, which ends by calling the next one's. The optimiser makes
//! those calls jumps, and their arguments stay in the host's registers. The handlers are compiled
//! for the NMOS and the CMOS chips, each with and without the tests for [`Stops`].

use std::hint::cold_path;

use super::direct::{BlankBus, DirectBus, Shape};
use super::followers::follower;
use super::io;
use crate::cpu::variant::{Cmos65C12, Fixed, Nmos};
use crate::cpu::{Cpu, Hot, Kind, Mode, Opcode, Operation, for_each_opcode};
use crate::machine::board::Board;
use crate::machine::board::io_map::is_io;
use crate::machine::engine::Limits;
use crate::machine::memory::{Bytes, CodeWindow, INDICES, PlainEnds};
use crate::machine::run::{StackRange, Stops, Trap, Traps};

/// In cycles. Rust does not promise to make the calls jumps, so this is what bounds the stack.
const LONGEST_CHAIN: u64 = if cfg!(debug_assertions) { 128 } else { 4096 };
const LONGEST_INSTRUCTION: u64 = 8;
const BRANCH_LENGTH: usize = 2;
const UNTAKEN_BRANCH_CYCLES: u64 = 2;
const TAKEN_BRANCH_CYCLES: u64 = 3;
const CROSSING_BRANCH_CYCLES: u64 = 4;

/// What the handlers share, but for their other arguments.
struct Context<'a> {
    /// Its hot registers are out of date until the chain of calls ends.
    cpu: Cpu<Kind>,
    /// Its memory's bytes are on loan to the handlers.
    board: &'a mut Board,
    plain_ends: PlainEnds,
    window: CodeWindow,
    irq_is_asserted: bool,
    /// The time at which no cycles are left.
    chain_end: u64,
    /// The cycles that were left when the chain ended.
    unused: u64,
    watch: Watch<'a>,
}

/// What the interpreter must leave to a bus that is watched.
#[derive(Clone, Copy)]
pub struct Watch<'a> {
    pub traps: &'a Traps,
    /// The traps before which it stops.
    pub halts_at: Trap,
    pub steps_left: u64,
    pub stack_range: StackRange,
}

impl<'a> Watch<'a> {
    #[inline(always)]
    pub fn of_traps(traps: &'a Traps, halts_at: Trap) -> Self {
        Self {
            traps,
            halts_at,
            steps_left: u64::MAX,
            stack_range: StackRange::ALL,
        }
    }

    #[inline(always)]
    pub fn of_stops(stops: &'a Stops) -> Self {
        Self {
            steps_left: stops.steps.unwrap_or(u64::MAX),
            stack_range: stops.stack_range(),
            ..Self::of_traps(stops.trap_table(), Trap::EXECUTE)
        }
    }
}

/// Takes the index of its opcode, the cycles that are left, and the hot registers.
type Handler = fn(&mut Context, &mut Bytes, usize, u64, Hot);

/// One kind of CPU's handlers, without the tests for stops and with them.
#[derive(Clone, Copy)]
pub struct Interpreter([&'static [Handler; 256]; 2]);

impl Interpreter {
    pub fn for_cpu(kind: Kind) -> Self {
        Self(match kind {
            Kind::Nmos => [handlers::<Nmos, false>(), handlers::<Nmos, true>()],
            // Rockwell's extra opcodes are one-cycle NOPs to the 65C12, and those are never direct.
            Kind::Cmos65C12 | Kind::Rockwell => [
                handlers::<Cmos65C12, false>(),
                handlers::<Cmos65C12, true>(),
            ],
            _ => [&[leave; 256]; 2],
        })
    }

    /// Runs direct instructions from `now` for at most `cycles`, in which no chip is due. Gives the
    /// cycles run.
    #[cfg(all(feature = "native", target_arch = "x86_64"))]
    #[inline(always)]
    pub fn run(
        self,
        cpu: &mut Cpu<Kind>,
        board: &mut Board,
        (now, cycles): (u64, u64),
        watch: Watch,
    ) -> u64 {
        let mut context = Context::new(cpu, board, watch);
        if is_interrupted(cpu, context.board) || !context.find_code() {
            return 0;
        }
        let run = context.run_chains(self.0[1], now, cycles);
        context.put_back(cpu);
        run
    }

    /// Runs direct instructions and plain I/O from `now`. Gives the time then, and whether it
    /// stopped at an instruction that needs a step.
    #[inline(always)]
    pub fn run_with_io<const WATCHED: bool>(
        self,
        cpu: &mut Cpu<Kind>,
        board: &mut Board,
        mut now: u64,
        limits: Limits,
        watch: &mut Watch,
    ) -> (u64, bool) {
        let mut context = Context::new(cpu, board, *watch);
        if is_interrupted(cpu, context.board) || cpu.is_waiting() {
            return (now, true);
        }
        let needs_step = loop {
            if !context.find_code() {
                break true;
            }
            let horizon = limits.cycle.min(context.board.schedule.deadline());
            let is_guarded = WATCHED || context.board.memory.beam_reads_low_pages();
            now += context.run_chains(
                self.0[usize::from(is_guarded)],
                now,
                horizon.saturating_sub(now),
            );
            if now + io::CYCLES > horizon {
                break now < horizon;
            }
            let Some(after) = context.try_io::<WATCHED>(now) else {
                break true;
            };
            now = after;
            let board = &*context.board;
            if now >= limits.cycle.min(board.schedule.deadline())
                || board.video.fields() >= limits.field
                || is_interrupted(&context.cpu, board)
            {
                break false;
            }
        };
        watch.steps_left = context.watch.steps_left;
        context.put_back(cpu);
        (now, needs_step)
    }
}

/// What goes on between chains.
impl<'a> Context<'a> {
    #[inline(always)]
    fn new(cpu: &Cpu<Kind>, board: &'a mut Board, watch: Watch<'a>) -> Self {
        Self {
            cpu: cpu.with_hot_registers(cpu.pc(), cpu.hot_registers()),
            board,
            plain_ends: PlainEnds::default(),
            chain_end: 0,
            window: CodeWindow::default(),
            irq_is_asserted: false,
            unused: 0,
            watch,
        }
    }

    #[inline(always)]
    fn put_back(&self, cpu: &mut Cpu<Kind>) {
        cpu.set_hot_registers(self.cpu.pc(), self.cpu.hot_registers());
        cpu.copy_cold_registers(&self.cpu);
    }

    /// Takes in the board's state, and says whether memory answers at the program counter.
    #[inline(always)]
    fn find_code(&mut self) -> bool {
        let pc = self.cpu.pc();
        self.board.memory.follow_code(pc);
        let memory = &self.board.memory;
        (self.plain_ends, self.irq_is_asserted) = (memory.plain_ends(), self.board.lines.irq);
        let pages = memory.page_table();
        pages.code_window(pc).map(|it| self.window = it).is_some()
    }

    #[inline(always)]
    fn next_index(&self) -> usize {
        (self.window.offset + usize::from(self.cpu.pc())) % INDICES
    }

    /// Gives the cycles run.
    #[inline(always)]
    fn run_chains(&mut self, handlers: &[Handler; 256], now: u64, cycles: u64) -> u64 {
        let mut loan = self.board.memory.lend_bytes();
        let bytes: &mut Bytes = loan.first_chunk_mut().expect("the ROMs are loaded");
        let mut left = cycles;
        loop {
            let allowed = left.min(LONGEST_CHAIN);
            self.chain_end = now + (cycles - left) + allowed;
            let (at, hot) = (self.next_index(), self.cpu.hot_registers());
            handlers[usize::from(bytes[at])](self, bytes, at, allowed, hot);
            left -= allowed - self.unused;
            if self.unused >= LONGEST_INSTRUCTION || allowed < LONGEST_CHAIN {
                break;
            }
        }
        self.board.memory.take_back_bytes(loan);
        cycles - left
    }

    #[inline(always)]
    fn try_io<const WATCHED: bool>(&mut self, now: u64) -> Option<u64> {
        let at = self.next_index();
        let (_, bytes) = self.board.memory.table_and_bytes();
        let instruction = [bytes[at], bytes[at + 1], bytes[at + 2]];
        if !self.may_touch_io::<WATCHED>(at, instruction) {
            return None;
        }
        let after = io::try_access(&mut self.cpu, self.board, instruction, now)?;
        self.watch.steps_left -= u64::from(WATCHED);
        Some(after)
    }
}

/// Whether an interrupt is next, or the next instruction will find one.
#[inline(always)]
pub fn is_interrupted(cpu: &Cpu<Kind>, board: &Board) -> bool {
    board.lines.nmi_edge || board.lines.irq && !cpu.irqs_are_masked() || cpu.interrupt_is_next()
}

#[inline(always)]
const fn handlers<V: Fixed, const WATCHED: bool>() -> &'static [Handler; 256] {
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
fn leave(context: &mut Context, _: &mut Bytes, at: usize, left: u64, hot: Hot) {
    context.cpu.set_hot_registers(context.pc_at(at), hot);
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
    fn may_touch_io<const WATCHED: bool>(&self, at: usize, [_, low, high]: [u8; 3]) -> bool {
        let address = u16::from_le_bytes([low, high]);
        let is_armed = || self.watch.traps[usize::from(address)].has(Trap::READ | Trap::WRITE);
        is_io(address) && self.may_start::<WATCHED>(at) && !(WATCHED && is_armed())
    }

    #[inline(always)]
    fn is_armed(&self, at: usize, trap: Trap) -> bool {
        self.watch.traps[self.pc_at(at) as usize].has(trap)
    }

    /// Moves the window to `pc`, and gives its index. Where no memory answers, the fetch would get
    /// the last byte on the bus, which is not kept here, so the jump is not direct.
    #[inline(always)]
    fn jump(&mut self, pc: u16) -> Option<usize> {
        let at = self.window.offset + pc as usize;
        if self.window.start <= at && at < self.window.end {
            return Some(at % INDICES);
        }
        cold_path();
        self.window = self.board.memory.page_table().code_window(pc)?;
        Some((self.window.offset + pc as usize) % INDICES)
    }
}

/// Every instruction but the branches.
fn handle<V: Fixed, const OPCODE: u8, const WATCHED: bool>(
    context: &mut Context,
    bytes: &mut Bytes,
    at: usize,
    left: u64,
    hot: Hot,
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
        let mut cpu: Cpu<V> = context.cpu.with_hot_registers(context.pc_at(at), hot);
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

        let (next_pc, hot) = (cpu.pc(), cpu.hot_registers());
        let mut next = at + const { V::KIND.decode(OPCODE).mode.length() as usize };
        if is!(Rts) && is_io(next_pc.wrapping_sub(1)) {
            break 'direct;
        }
        if is!(Jmp | Jsr | Rts | Rti) {
            let Some(target) = context.jump(next_pc) else {
                break 'direct;
            };
            next = target;
        }

        if let Some((index, value)) = writes[1] {
            bytes[index] = value;
        }
        if let Some((index, value)) = writes[0] {
            bytes[index] = value;
        }
        context.cpu.copy_cold_registers(&cpu);
        return go_on::<V, OPCODE, WATCHED>(context, bytes, next, left - cycles, hot);
    }
    cold_path();
    if const { io::is_plain(OPCODE) } {
        return handle_quiet_io::<V, OPCODE, WATCHED>(context, bytes, at, left, hot);
    }
    leave(context, bytes, at, left, hot);
}

/// A plain load or store that is not direct may still be a quiet access to a chip.
#[inline(never)]
fn handle_quiet_io<V: Fixed, const OPCODE: u8, const WATCHED: bool>(
    context: &mut Context,
    bytes: &mut Bytes,
    at: usize,
    left: u64,
    hot: Hot,
) {
    let at = at % INDICES;
    let instruction = [OPCODE, bytes[at + 1], bytes[at + 2]];
    if left > io::MOST_CYCLES && context.may_touch_io::<WATCHED>(at, instruction) {
        let mut cpu: Cpu<V> = context.cpu.with_hot_registers(0, hot);
        let now = context.chain_end - left;
        if let Some(after) = io::try_quietly::<V, OPCODE>(&mut cpu, context.board, instruction, now)
        {
            context.cpu.copy_cold_registers(&cpu);
            let (next, left) = (at + instruction.len(), context.chain_end - after);
            return go_on::<V, OPCODE, WATCHED>(context, bytes, next, left, cpu.hot_registers());
        }
    }
    leave(context, bytes, at, left, hot);
}

/// A branch has a way on for each outcome, which the host then predicts apart.
fn handle_branch<V: Fixed, const OPCODE: u8, const WATCHED: bool>(
    context: &mut Context,
    bytes: &mut Bytes,
    at: usize,
    left: u64,
    hot: Hot,
) {
    let at = at % INDICES;
    if context.may_start::<WATCHED>(at) && left >= CROSSING_BRANCH_CYCLES {
        let mut cpu: Cpu<V> = context.cpu.with_hot_registers(0, hot);
        let mut bus = BlankBus(0);
        cpu.fetch_opcode(&mut bus);
        cpu.execute::<OPCODE>(&mut bus);
        let (is_taken, next) = (bus.0 > UNTAKEN_BRANCH_CYCLES, at + BRANCH_LENGTH);

        if !WATCHED || !context.is_armed(at, Trap::of_branch(is_taken)) {
            if !is_taken {
                let left = left - UNTAKEN_BRANCH_CYCLES;
                return go_on::<V, OPCODE, WATCHED>(context, bytes, next, left, hot);
            }
            // An index has the same place in its page as its address, so it will do for one here.
            let distance = i16::from(bytes[at + 1].cast_signed());
            let target = next.wrapping_add_signed(distance.into());
            if target ^ next > usize::from(u8::MAX) {
                cold_path();
                let left = left - CROSSING_BRANCH_CYCLES;
                return cross_page::<V, WATCHED>(context, bytes, at, left, hot, distance);
            }
            let left = left - TAKEN_BRANCH_CYCLES;
            return go_on::<V, OPCODE, WATCHED>(context, bytes, target % INDICES, left, hot);
        }
    }
    cold_path();
    leave(context, bytes, at, left, hot);
}

/// Ends a branch to another page, which may be in another window. `left` has been charged for it.
#[inline(never)]
fn cross_page<V: Fixed, const WATCHED: bool>(
    context: &mut Context,
    bytes: &mut Bytes,
    at: usize,
    left: u64,
    hot: Hot,
    distance: i16,
) {
    const JMP: u8 = 0x4C;
    let target = (context.pc_at(at + BRANCH_LENGTH)).wrapping_add_signed(distance);
    match context.jump(target) {
        Some(next) => go_on::<V, JMP, WATCHED>(context, bytes, next, left, hot),
        None => leave(context, bytes, at, left + CROSSING_BRANCH_CYCLES, hot),
    }
}

/// Goes from an instruction that has taken effect to the one at `next`.
#[inline(always)]
fn go_on<V: Fixed, const OPCODE: u8, const WATCHED: bool>(
    context: &mut Context,
    bytes: &mut Bytes,
    next: usize,
    left: u64,
    hot: Hot,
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
                    return handlers[likely as usize](context, bytes, next, left, hot);
                }
            }
        )*};
    }
    try_followers!(0 1 2);
    handlers[opcode as usize](context, bytes, next, left, hot);
}
