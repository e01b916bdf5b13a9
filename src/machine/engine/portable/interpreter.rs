//! The inner loop, where nearly all the time goes. It runs direct instructions, in chains of
//! [handlers](super::handlers), and returns at the first that is not.

use super::handlers::{Context, Handler, handlers, leave};
use super::io;
use crate::cpu::variant::{Cmos65C12, Nmos};
use crate::cpu::{Cpu, Hot, Kind};
use crate::machine::board::Board;
use crate::machine::engine::Limits;
use crate::machine::memory::{Bytes, CodeWindow, INDICES, PlainEnds};
use crate::machine::run::{StackRange, Stops, Trap, Traps};

/// In cycles. Rust does not promise to make the calls jumps, so this is what bounds the stack.
const LONGEST_CHAIN: u64 = if cfg!(debug_assertions) { 128 } else { 4096 };
const LONGEST_INSTRUCTION: u64 = 8;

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
        self.window = memory.page_table().code_window(pc);
        memory.answers(pc)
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
            let (at, Hot { result, a }) = (self.next_index(), self.cpu.hot_registers());
            handlers[usize::from(bytes[at])](self, bytes, at, allowed, result, a);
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
