//! What compiled code works on.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};

use crate::cpu::{Cpu, Hot, Kind, Registers, Status};
use crate::machine::board::Board;
use crate::machine::board::io_map::{LONGEST_STRETCH, Select};
use crate::machine::engine::Limits;
use crate::machine::memory::PageTable;

/// Why compiled code returned. It gives this in the high half of a word, and PC in the low half.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// It went to an address that has no entry.
    Jumped,
    /// It came back to the middle of a block, as RTI does, or a chip has changed what it relies on.
    Resumed,
    /// The next block might not end before the horizon.
    Late,
    /// The next instruction needs a bus that keeps time.
    Step,
}

impl Exit {
    const ALL: [Self; 4] = [Self::Jumped, Self::Resumed, Self::Late, Self::Step];

    pub fn at(self, pc: u16) -> i32 {
        (self as i32) << 16 | i32::from(pc)
    }
}

/// Compiled code runs only outside decimal mode, and while no interrupt can come.
#[repr(C)]
pub struct Context<'a> {
    pub a: u8,
    pub x: u8,
    pub y: u8,
    pub s: u8,
    /// These three are 0 or 1.
    pub carry: u8,
    pub overflow: u8,
    pub irq_disable: u8,
    /// The flags that must stay as they are: D clear, and I set if IRQ is asserted.
    pub pinned_flags: u8,
    /// Z is "the low byte is zero", and N is "either byte is negative".
    pub result: u32,
    /// The cycles to `horizon`. Each block takes its own at its start.
    pub left: i64,
    pub bytes: *mut u8,
    pub pages: *const PageTable,
    pub entries: *const usize,
    pub baked: *const u8,
    pub board: &'a mut Board,
    baked_bytes: &'a [u8],
    horizon: u64,
    limits: Limits,
    was_cut_short: bool,
    /// A [`Device`](crate::Device)'s panic, which cannot unwind through compiled code.
    panic: Option<Box<dyn Any + Send>>,
}

impl<'a> Context<'a> {
    /// `entries` and `baked` have an element for each of memory's indices.
    #[inline(always)]
    pub fn new(
        cpu: &Cpu<Kind>,
        board: &'a mut Board,
        now: u64,
        limits: Limits,
        (entries, baked): (&'a [usize], &'a [u8]),
    ) -> Self {
        let Registers {
            a, x, y, s, status, ..
        } = cpu.registers();
        let (pages, bytes) = board.memory.table_and_bytes();
        let mut context = Self {
            a,
            x,
            y,
            s,
            carry: status.contains(Status::CARRY).into(),
            overflow: status.contains(Status::OVERFLOW).into(),
            irq_disable: status.contains(Status::IRQ_DISABLE).into(),
            pinned_flags: 0,
            result: cpu.hot_registers().result.into(),
            left: 0,
            bytes: bytes.as_mut_ptr(),
            pages,
            entries: entries.as_ptr(),
            baked: baked.as_ptr(),
            board,
            baked_bytes: baked,
            horizon: now,
            limits,
            was_cut_short: false,
            panic: None,
        };
        context.go_on_from(now);
        context
    }

    /// Puts the registers back, given what the code returned. Gives the time, and why it stopped.
    #[inline(always)]
    pub fn finish(self, cpu: &mut Cpu<Kind>, returned: u32) -> (u64, Exit) {
        let (now, pc) = (self.now(), returned as u16);
        if let Some(payload) = self.panic {
            panic::resume_unwind(payload);
        }
        let flags = self.carry | self.irq_disable << 2 | self.overflow << 6;
        cpu.set_registers(Registers {
            a: self.a,
            x: self.x,
            y: self.y,
            s: self.s,
            pc,
            status: Status::from_bits_retain(flags),
        });
        let (result, a) = (self.result as u16, self.a);
        cpu.set_hot_registers(pc, Hot { result, a });
        if self.was_cut_short {
            return (now, Exit::Resumed);
        }
        if !self.board.memory.answers(pc) {
            // The next fetch gets the last byte on the bus, and every jump reads its high byte last.
            self.board.data_bus = pc.to_be_bytes()[0];
        }
        (now, Exit::ALL[(returned >> 16) as usize % Exit::ALL.len()])
    }

    #[inline(always)]
    fn now(&self) -> u64 {
        self.horizon.wrapping_sub(self.left.cast_unsigned())
    }

    /// Takes in the board's state, and lets the code run to the next deadline.
    #[inline(always)]
    fn go_on_from(&mut self, now: u64) {
        self.horizon = self.limits.cycle.min(self.board.schedule.deadline());
        self.left = self.horizon.wrapping_sub(now).cast_signed();
        let mask = u8::from(self.board.lines.irq) * Status::IRQ_DISABLE.bits();
        self.pinned_flags = Status::DECIMAL.bits() | mask;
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
        let outcome = access(self.board, timing.lands)?;
        self.left -= stretch.cast_signed();
        Some(outcome)
    }

    /// Says whether it could. `later` is the cycles from the end of the store to that of its block.
    #[inline(always)]
    pub fn write_near_beam(&mut self, address: u16, value: u8, later: u64) -> bool {
        let (end, board) = (self.now(), &mut *self.board);
        let index = board.memory.write_index(address);
        if index.is_none_or(|index| self.baked_bytes[index] != 0) {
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
        self.board.skip_to(timing.lands);
        timing.ends
    }

    /// `is_mapped` says whether the code is still paged in.
    #[inline(always)]
    pub fn finish_io(&mut self, now: u64, is_mapped: bool) {
        self.go_on_from(now);
        let board = &*self.board;
        if !is_mapped
            || board.lines.nmi_edge
            || board.lines.irq && self.irq_disable == 0
            || board.video.fields() >= self.limits.field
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
            self.panic = Some(payload);
            self.cut_short();
            0
        });
        value.into()
    }

    /// The next block finds no time left.
    fn cut_short(&mut self) {
        (self.horizon, self.left, self.was_cut_short) = (self.now(), 0, true);
    }
}
