//! Plain loads and stores of I/O, which are nearly all that programs do to the chips.
//!
//! Their last cycle is the only one that a chip sees, and the CPU has polled for interrupts by
//! then. So they need much less than a step on the [`FastBus`](super::FastBus).

use crate::cpu::variant::{Fixed, Nmos};
use crate::cpu::{Access, Bus, Cpu, Kind};
use crate::machine::board::Board;
use crate::machine::board::io_map::{LONGEST_STRETCH, Select};

/// What each of them takes, unless a slow chip stretches it.
pub const CYCLES: u64 = 4;
pub const MOST_CYCLES: u64 = CYCLES + LONGEST_STRETCH;

/// BIT, STY, STA, STX, LDY, LDA and LDX of a whole address, which every kind of CPU runs alike.
pub const fn is_plain(opcode: u8) -> bool {
    matches!(opcode, 0x2C | 0x8C..=0x8E | 0xAC..=0xAE)
}

/// Runs `instruction`, whose operand is I/O, if it is plain. Gives the time at its end. No interrupt
/// may be on its way, and no chip due for [`CYCLES`].
#[inline(always)]
pub fn try_access(
    cpu: &mut Cpu<Kind>,
    board: &mut Board,
    instruction: [u8; 3],
    now: u64,
) -> Option<u64> {
    board.memory.follow_code(cpu.pc());
    let mut bus = IoBus::<false>::new(board, instruction, now);
    macro_rules! step {
        ($($opcode:literal)*) => {
            match instruction[0] {
                $($opcode => cpu.step_known::<Nmos, $opcode>(&mut bus),)*
                _ => return None,
            }
        };
    }
    step!(0x2C 0x8C 0x8D 0x8E 0xAC 0xAD 0xAE);
    bus.end
}

/// The same, if the access is quiet. No chip may be due within [`MOST_CYCLES`]. After `None`, `cpu`
/// must be thrown away.
#[inline(always)]
pub fn try_quietly<V: Fixed, const OPCODE: u8>(
    cpu: &mut Cpu<V>,
    board: &mut Board,
    instruction: [u8; 3],
    now: u64,
) -> Option<u64> {
    let mut bus = IoBus::<true>::new(board, instruction, now);
    cpu.step_known::<V, OPCODE>(&mut bus);
    bus.end
}

struct IoBus<'a, const QUIET: bool> {
    board: &'a mut Board,
    instruction: [u8; 3],
    fetched: usize,
    /// When the instruction's last cycle starts.
    last_cycle: u64,
    /// When that ended, if it has been made.
    end: Option<u64>,
}

impl<'a, const QUIET: bool> IoBus<'a, QUIET> {
    #[inline(always)]
    fn new(board: &'a mut Board, instruction: [u8; 3], now: u64) -> Self {
        Self {
            board,
            instruction,
            fetched: 0,
            last_cycle: now + CYCLES - 1,
            end: None,
        }
    }
}

impl<const QUIET: bool> Bus for IoBus<'_, QUIET> {
    #[inline(always)]
    fn read(&mut self, address: u16, _: Access) -> u8 {
        if let Some(&byte) = self.instruction.get(self.fetched) {
            self.fetched += 1;
            return byte;
        }
        let outcome = match QUIET {
            true => read_quietly(self.board, address, self.last_cycle),
            false => Some(read(self.board, address, self.last_cycle)),
        };
        self.end = outcome.map(|(_, now)| now);
        outcome.map_or(0, |(value, _)| value)
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8, _: Access) {
        self.end = match QUIET {
            true => write_quietly(self.board, address, value, self.last_cycle),
            false => Some(write(self.board, address, value, self.last_cycle)),
        };
    }
}

#[inline(never)]
fn read_quietly(board: &mut Board, address: u16, now: u64) -> Option<(u8, u64)> {
    let select = Select::for_read(board.memory.paging(), address);
    let timing = select.timing(now);
    Some((
        board.read_quietly(select, address, timing.lands)?,
        timing.ends,
    ))
}

#[inline(never)]
fn write_quietly(board: &mut Board, address: u16, value: u8, now: u64) -> Option<u64> {
    let select = Select::for_write(board.memory.paging(), address);
    let timing = select.timing(now);
    (board.write_quietly(select, address, value, timing.lands)).then_some(timing.ends)
}

#[inline(never)]
fn read(board: &mut Board, address: u16, now: u64) -> (u8, u64) {
    let select = Select::for_read(board.memory.paging(), address);
    let timing = select.timing(now);
    board.skip_to(timing.lands);
    board.data_bus = address.to_be_bytes()[0];
    board.data_bus = board.read_io(select, address);
    (board.data_bus, timing.ends)
}

#[inline(never)]
fn write(board: &mut Board, address: u16, value: u8, now: u64) -> u64 {
    let select = Select::for_write(board.memory.paging(), address);
    let timing = select.timing(now);
    board.skip_to(timing.lands);
    board.data_bus = value;
    board.write_io(select, address, value);
    timing.ends
}
