//! What compiled code works on.

use crate::cpu::{Cpu, Hot, Kind, Registers, Status};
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
pub struct Context<T> {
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
    horizon: u64,
    /// What the functions that it calls need. It is last, so the rest is laid out alike for any `T`.
    pub outside: T,
}

/// The arrays that compiled code uses. Those of a cache have an element for each of `bytes`.
pub struct Arrays {
    pub bytes: *mut u8,
    pub pages: *const PageTable,
    pub entries: *const usize,
    pub baked: *const u8,
}

impl<T> Context<T> {
    /// It has no time until it is [given some](Self::go_on).
    #[inline(always)]
    pub fn new(cpu: &Cpu<Kind>, arrays: Arrays, outside: T) -> Self {
        let Registers {
            a, x, y, s, status, ..
        } = cpu.registers();
        Self {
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
            bytes: arrays.bytes,
            pages: arrays.pages,
            entries: arrays.entries,
            baked: arrays.baked,
            horizon: 0,
            outside,
        }
    }

    /// Lets the code run from `now` to `horizon`, with IRQ as it is.
    #[inline(always)]
    pub fn go_on(&mut self, now: u64, horizon: u64, irq: bool) {
        (self.horizon, self.left) = (horizon, horizon.wrapping_sub(now).cast_signed());
        let mask = u8::from(irq) * Status::IRQ_DISABLE.bits();
        self.pinned_flags = Status::DECIMAL.bits() | mask;
    }

    /// The time at the end of the block that is running.
    #[inline(always)]
    pub fn now(&self) -> u64 {
        self.horizon.wrapping_sub(self.left.cast_unsigned())
    }

    /// Puts the registers back, given what the code returned, and says why it stopped.
    #[inline(always)]
    pub fn put_back(&self, cpu: &mut Cpu<Kind>, returned: u32) -> Exit {
        let (pc, a) = (returned as u16, self.a);
        let flags = self.carry | self.irq_disable << 2 | self.overflow << 6;
        cpu.set_registers(Registers {
            a,
            x: self.x,
            y: self.y,
            s: self.s,
            pc,
            status: Status::from_bits_retain(flags),
        });
        let result = self.result as u16;
        cpu.set_hot_registers(pc, Hot { result, a });
        Exit::ALL[(returned >> 16) as usize % Exit::ALL.len()]
    }
}
