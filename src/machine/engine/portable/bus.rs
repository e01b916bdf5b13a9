//! The bus that leaves each chip alone until it is touched or due.

use crate::cpu::{Access, Bus};
use crate::machine::board::Board;
use crate::machine::board::io_map::{Select, is_io};
use crate::machine::engine::TimedBus;

pub struct FastBus<'a> {
    board: &'a mut Board,
    now: u64,
    /// When the last access to I/O ended, and IRQ just before it landed.
    last_io: (u64, bool),
}

impl<'a> FastBus<'a> {
    #[inline(always)]
    pub fn new(board: &'a mut Board, now: u64) -> Self {
        Self {
            board,
            now,
            last_io: (now, false),
        }
    }

    #[cfg(all(feature = "native", target_arch = "x86_64"))]
    #[inline(always)]
    pub fn memory(&self) -> &crate::machine::memory::Memory {
        &self.board.memory
    }

    /// Brings the board to the moment at which an access to I/O lands, and the CPU to its end.
    #[inline(always)]
    fn start_io_cycle(&mut self, select: Select) {
        let timing = select.timing(self.now);
        self.board.skip_to(timing.lands);
        self.now = timing.ends;
        self.last_io = (self.now, self.board.lines.irq);
    }

    /// A read of I/O or of an empty socket.
    #[inline(never)]
    fn read_outside_memory(&mut self, address: u16) -> u8 {
        if !is_io(address) {
            self.now += 1;
            return self.board.data_bus;
        }
        let select = Select::for_read(self.board.memory.paging(), address);
        self.start_io_cycle(select);
        self.board.read_io(select, address)
    }

    #[inline(never)]
    fn write_io(&mut self, address: u16, value: u8) {
        let select = Select::for_write(self.board.memory.paging(), address);
        self.start_io_cycle(select);
        self.board.write_io(select, address, value);
    }

    #[inline(never)]
    fn write_memory(&mut self, address: u16, value: u8) {
        let board = &mut *self.board;
        board.skip_to(self.now);
        if board.memory.page_table().guards_write(address) {
            board.let_beam_pass(address, value);
        }
        board.memory.write(address, value);
        self.now += 1;
    }
}

impl Bus for FastBus<'_> {
    #[inline]
    fn read(&mut self, address: u16, _: Access) -> u8 {
        self.board.data_bus = match self.board.memory.read(address) {
            Some(value) => {
                self.now += 1;
                value
            }
            None => self.read_outside_memory(address),
        };
        self.board.data_bus
    }

    #[inline]
    fn write(&mut self, address: u16, value: u8, _: Access) {
        self.board.data_bus = value;
        if is_io(address) {
            self.write_io(address, value);
        } else if self.now < self.board.schedule.deadline()
            && !self.board.memory.page_table().guards_write(address)
        {
            self.board.memory.write(address, value);
            self.now += 1;
        } else {
            self.write_memory(address, value);
        }
    }

    #[inline]
    fn irq(&mut self) -> bool {
        let (ended, irq) = self.last_io;
        if ended == self.now {
            return irq;
        }
        self.board.skip_to(self.now - 1);
        self.board.lines.irq
    }

    #[inline]
    fn take_nmi(&mut self) -> bool {
        self.board.skip_to(self.now - 1);
        std::mem::take(&mut self.board.lines.nmi_edge)
    }
}

impl TimedBus for FastBus<'_> {
    #[inline]
    fn now(&self) -> u64 {
        self.now
    }
}
