//! Compiled code on the BBC Micro's own CPU, which has a board to keep in time with.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};

use super::cache::Cache;
use super::context::{Context, Exit};
use crate::cpu::{Cpu, Kind};
use crate::machine::board::Board;
use crate::machine::board::io_map::{LONGEST_STRETCH, Select};
use crate::machine::engine::Limits;

pub type HostContext<'a> = Context<Host<'a>>;

pub struct Host<'a> {
    pub board: &'a mut Board,
    baked: &'a [u8],
    limits: Limits,
    was_cut_short: bool,
    /// A [`Device`](crate::Device)'s panic, which cannot unwind through compiled code.
    panic: Option<Box<dyn Any + Send>>,
}

/// Runs the code at `index`, which must have an entry. Gives the time at its exit.
#[inline(always)]
pub fn run(
    cache: &Cache,
    index: usize,
    cpu: &mut Cpu<Kind>,
    board: &mut Board,
    now: u64,
    limits: Limits,
) -> (u64, Exit) {
    let (pages, bytes) = board.memory.table_and_bytes();
    let arrays = cache.arrays(pages, bytes);
    let host = Host {
        board,
        baked: cache.baked(),
        limits,
        was_cut_short: false,
        panic: None,
    };
    let mut context = Context::new(cpu, arrays, host);
    context.go_on_from(now);
    let returned = cache.run(index, &mut context);
    let (exit, now) = (context.put_back(cpu, returned), context.now());

    let host = context.outside;
    if let Some(payload) = host.panic {
        panic::resume_unwind(payload);
    } else if host.was_cut_short {
        return (now, Exit::Resumed);
    }
    if !host.board.memory.answers(cpu.pc()) {
        // The next fetch gets the last byte on the bus, and every jump reads its high byte last.
        host.board.data_bus = cpu.pc().to_be_bytes()[0];
    }
    (now, exit)
}

impl HostContext<'_> {
    /// Takes in the board's state, and lets the code run to the next deadline.
    #[inline(always)]
    fn go_on_from(&mut self, now: u64) {
        let Host { board, limits, .. } = &self.outside;
        self.go_on(
            now,
            limits.cycle.min(board.schedule.deadline()),
            board.lines.irq,
        );
    }

    /// Tries a quiet access in the last cycle of an instruction that ends its block.
    #[inline(always)]
    pub fn quietly<T>(
        &mut self,
        select: Select,
        access: impl FnOnce(&mut Board, u64) -> Option<T>,
    ) -> Option<T> {
        if self.left <= LONGEST_STRETCH.cast_signed() {
            return None;
        }
        let timing = select.timing(self.now() - 1);
        let stretch = timing.ends - self.now();
        let outcome = access(self.outside.board, timing.lands)?;
        self.left -= stretch.cast_signed();
        Some(outcome)
    }

    /// Lets the beam pass, and makes a store that the page table refused. `later` is the cycles from
    /// the end of the store to that of its block. If it gives `false`, a step must make the store next.
    #[inline(always)]
    pub fn write_near_beam(&mut self, address: u16, value: u8, later: u64) -> bool {
        let (end, board) = (self.now(), &mut *self.outside.board);
        let index = board.memory.write_index(address);
        if index.is_none_or(|index| self.outside.baked[index] != 0) {
            return false;
        }
        if board.memory.page_table().guards_write(address) {
            board.skip_to(end - later - 1);
            board.let_beam_pass(address, value);
            // The rest of the block relies on the window that is left.
            if board.schedule.deadline() < end || board.memory.beam_reads_low_pages() {
                return false;
            }
        }
        board.memory.write(address, value);
        self.go_on_from(end);
        true
    }

    /// Brings the board to the last cycle of an instruction that ends its block, and has been paid
    /// for. Gives the time at the end of that cycle.
    #[inline(always)]
    pub fn start_io(&mut self, select: Select) -> u64 {
        let timing = select.timing(self.now() - 1);
        self.outside.board.skip_to(timing.lands);
        timing.ends
    }

    /// `is_mapped` says whether the code is still paged in.
    #[inline(always)]
    pub fn finish_io(&mut self, now: u64, is_mapped: bool) {
        self.go_on_from(now);
        let board = &*self.outside.board;
        if !is_mapped
            || board.lines.nmi_edge
            || board.lines.irq && self.irq_disable == 0
            || board.video.fields() >= self.outside.limits.field
            || board.memory.beam_reads_low_pages()
        {
            self.cut_short();
        }
    }

    /// Keeps any panic until the compiled code has returned.
    #[inline(always)]
    pub fn catching(&mut self, work: impl FnOnce(&mut Self) -> u8) -> u32 {
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| work(self)));
        let value = outcome.unwrap_or_else(|payload| {
            self.outside.panic = Some(payload);
            self.cut_short();
            0
        });
        value.into()
    }

    /// The next block finds no time left.
    fn cut_short(&mut self) {
        self.go_on(self.now(), self.now(), self.outside.board.lines.irq);
        self.outside.was_cut_short = true;
    }
}
