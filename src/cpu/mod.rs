//! The 6502 in five [kinds](Kind): all 256 opcodes, every bus cycle, and the real interrupt polling
//! points. Where no kind is named, it is the NMOS chip.
//!
//! | If | Take | And call |
//! |---|---|---|
//! | The CPU may drive the clock | [`Cpu`], with a [`Bus`] | `step` for each instruction |
//! | Your machine owns the clock, or needs RDY or SO | [`TickedCpu`], with [`Pins`] | `tick` for each cycle |
//!
//! Both run the same definition of each instruction. The CPU owns no memory. When it is stepped,
//! each of its cycles is one call on a [`Bus`] of yours, which is where the rest of your machine
//! keeps time.
//!
//! ```
//! use bbc_micro::cpu::{Access, Bus, Cpu, Registers};
//!
//! struct Ram([u8; 0x10000]);
//!
//! impl Bus for Ram {
//!     fn read(&mut self, address: u16, _: Access) -> u8 {
//!         self.0[usize::from(address)]
//!     }
//!     fn write(&mut self, address: u16, value: u8, _: Access) {
//!         self.0[usize::from(address)] = value;
//!     }
//! }
//!
//! let mut ram = Ram([0; 0x10000]);
//! ram.0[0x200..0x204].copy_from_slice(&[0xA9, 42, 0x85, 0x70]); // LDA #42 : STA &70
//! let mut cpu = Cpu::new();
//! cpu.set_registers(Registers { pc: 0x200, ..Registers::default() });
//! cpu.step(&mut ram)?;
//! cpu.step(&mut ram)?;
//! assert_eq!(ram.0[0x70], 42);
//! # Ok::<(), bbc_micro::cpu::Jam>(())
//! ```
//!
//! # Not modelled
//!
//! - The analogue drift of `ANE` and `LXA`, which mix in constant [`UnstableBits`].
//! - What RDY does inside the NMOS chip: a held `SHA`, `SHX`, `SHY` or `TAS` still ANDs in the
//!   address, a held `CLI` or `SEI` still acts late, and a held dead cycle keeps its address.
//! - Which cycle SO acts in. V is set when the instruction ends.
//! - The pins ML, VP and BE, the 6510's port, and the 2A03's sound and DMA.

mod addressing;
mod alu;
mod bus;
mod control;
mod disassembler;
mod execute;
#[cfg(feature = "std")]
mod hot_registers;
mod interrupts;
mod kind;
mod opcodes;
mod pins;
mod registers;
mod replay;
mod specialise;
mod tables;
mod ticked;
pub mod variant;

pub use bus::{Access, Bus};
pub use disassembler::Instruction;
#[cfg(feature = "std")]
pub(crate) use hot_registers::Hot;
pub use kind::{Kind, UnknownKind};
pub use opcodes::{Mode, Opcode, Operation};
pub use pins::Pins;
pub use registers::{Registers, Status};
#[cfg(feature = "std")]
pub(crate) use ticked::NmiInput;
pub use ticked::TickedCpu;
pub use variant::Variant;

use interrupts::Pending;
use registers::Flags;
pub(crate) use specialise::for_each_opcode;
use variant::Nmos;

/// The CPU met an opcode that halts it until a reset: one of the NMOS chip's twelve, or STP.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[error("the CPU jammed on opcode &{opcode:02X} at &{address:04X}")]
#[non_exhaustive]
pub struct Jam {
    /// Where the opcode is.
    pub address: u16,
    /// The opcode.
    pub opcode: u8,
}

/// The bits that the NMOS chip's two unstable opcodes OR into A before they use it. They vary from
/// chip to chip, and with temperature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct UnstableBits {
    /// For `ANE`, which is `&8B`.
    pub ane: u8,
    /// For `LXA`, which is `&AB`.
    pub lxa: u8,
}

/// `&EE` for both, which is the commonest.
impl Default for UnstableBits {
    #[inline(always)]
    fn default() -> Self {
        Self {
            ane: 0xEE,
            lxa: 0xEE,
        }
    }
}

/// A 6502, between two instructions. `V` says [which](variant).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cpu<V: Variant = Nmos> {
    a: u8,
    x: u8,
    y: u8,
    s: u8,
    pc: u16,
    flags: Flags,
    pending: Pending,
    jam: Option<Jam>,
    waiting: bool,
    unstable: UnstableBits,
    variant: V,
}

impl Cpu {
    /// An NMOS chip at power-on, with every register zero. [`reset`](Self::reset) starts it.
    pub fn new() -> Self {
        Self::of(Nmos)
    }
}

impl Default for Cpu {
    fn default() -> Self {
        Self::new()
    }
}

impl<V: Variant> Cpu<V> {
    /// As [`new`](Cpu::new), for any kind of chip.
    #[inline(always)]
    pub fn of(variant: V) -> Self {
        Self {
            a: 0,
            x: 0,
            y: 0,
            s: 0,
            pc: 0,
            flags: Flags::default(),
            pending: Pending::default(),
            jam: None,
            waiting: false,
            unstable: UnstableBits::default(),
            variant,
        }
    }

    /// Which chip it is.
    #[inline(always)]
    pub fn kind(&self) -> Kind {
        self.variant.kind()
    }

    /// Sets the constants of the unstable opcodes.
    pub fn set_unstable_bits(&mut self, bits: UnstableBits) {
        self.unstable = bits;
    }

    /// Runs one instruction, or the seven cycles that enter an interrupt handler. While the CPU
    /// [`is_waiting`](Self::is_waiting), it runs one cycle.
    ///
    /// # Errors
    ///
    /// A jammed CPU makes no more bus cycles, and gives the same error until it is reset or its
    /// program counter is moved.
    #[inline]
    pub fn step(&mut self, bus: &mut impl Bus) -> Result<(), Jam> {
        if self.jam.is_none() {
            if self.is_waiting() {
                self.wait(bus);
            } else if self.interrupt_is_next() {
                self.take_interrupt(bus);
            } else {
                let opcode = self.fetch_opcode(bus);
                V::execute(self, opcode, bus);
            }
        }
        self.jam.map_or(Ok(()), Err)
    }

    /// The registers.
    #[inline]
    pub fn registers(&self) -> Registers {
        Registers {
            a: self.a,
            x: self.x,
            y: self.y,
            s: self.s,
            pc: self.pc,
            status: self.flags.status(),
        }
    }

    /// Sets the registers. Setting the interrupt mask also withdraws an IRQ that was about to
    /// be taken.
    pub fn set_registers(&mut self, registers: Registers) {
        if registers.status.contains(Status::IRQ_DISABLE) && !self.irqs_are_masked() {
            self.pending.irq = false;
        }
        if registers.pc != self.pc {
            (self.jam, self.waiting) = (None, false);
        }
        Registers {
            a: self.a,
            x: self.x,
            y: self.y,
            s: self.s,
            pc: self.pc,
            ..
        } = registers;
        self.flags.set_status(registers.status);
    }

    /// Why the CPU has halted, if it has.
    #[inline]
    pub fn jam(&self) -> Option<Jam> {
        self.jam
    }
}

stored!(struct Cpu<V: Variant> {
    a: "a", x: "x", y: "y", s: "s", pc: "pc", flags: "status", pending: "pending", jam: "jam",
    waiting: "waiting", unstable: "unstable_bits", variant: "kind",
});
