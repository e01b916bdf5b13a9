//! The 6522 Versatile Interface Adapter: two ports with handshaking, two timers and a shift
//! register.
//!
//! | Pins | Methods of [`Via`] |
//! |---|---|
//! | Φ2 | `tick`, `advance_to` |
//! | RS0-RS3, D0-D7, R/W | `read`, `write` |
//! | RES | `reset` |
//! | IRQ | `irq` |
//! | PA0-PA7, PB0-PB7, CA1, CA2, CB1, CB2: what you drive | `set_port_a`, `set_port_b`, `set_ca1`, `set_ca2`, `set_cb1`, `set_cb2` |
//! | The same: what the chip drives | [`outputs`](Via::outputs) |
//! | The same: the level that results | `port_a`, `port_b`, `ca2`, `cb1`, `cb2` |
//!
//! | Register | Is | Register | Is |
//! |---|---|---|---|
//! | 0, 1 | Ports B and A | 10 | The shift register |
//! | 2, 3 | Their directions; a set bit is an output | 11 | Auxiliary control: the modes of the timers and shift register |
//! | 4, 5 | Timer 1, low byte first | 12 | Peripheral control: the jobs of CA1, CA2, CB1 and CB2 |
//! | 6, 7 | Its latch | 13, 14 | The [interrupt](Interrupts) flags and enables |
//! | 8, 9 | Timer 2 | 15 | Port A, with no handshake |
//!
//! Tick the chip halfway through each clock cycle, and make that cycle's access straight after.
//! A timer loaded with N then interrupts N + 2 ticks later, which is the datasheet's N + 1.5
//! cycles from the end of the write.
//!
//! ```
//! use bbc_micro::chips::via::Via;
//!
//! let mut via = Via::new();
//! via.write(0xE, 0xC0); // Enable timer 1's interrupt.
//! via.write(0x4, 100);
//! via.write(0x5, 0); // Start it from 100.
//! assert_eq!(via.next_event(), Some(102));
//!
//! via.advance_to(102);
//! assert!(via.irq());
//! via.tick();
//! via.read(0x4); // Acknowledge.
//! assert!(!via.irq());
//! ```
//!
//! Names such as VIA.AC1 in the source are those of Chris Evans' test programs, whose results
//! he recorded on real hardware.
//!
//! # Not modelled
//!
//! - Inputs are not sampled by the clock: an edge acts at once, however short the pulse.
//! - Pins change on a tick or an access, not half a cycle to either side.
//! - The shift register has the datasheet's rates, but not the cycle or two by which the real one
//!   lags its clock, and its own clock pulses do not set the CB1 flag.
//! - The NMOS part's fault of losing a bit when an external shift clock falls close to Φ2.

mod clock;
mod pins;
mod port;
mod registers;
mod shift;
#[cfg(test)]
mod tests;
mod timers;

pub use pins::{Outputs, PortOutput};
use port::Port;
pub use registers::Interrupts;
use registers::{AuxControl, Register};
use shift::ShiftRegister;
use timers::{Timer1, Timer2};

/// In the flag register, "some enabled flag is set"; in the enable register, "set, not clear".
const TOP_BIT: u8 = 0x80;

/// A 6522. See the [module](self) for its pins.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Via {
    now: u64,
    port_a: Port,
    port_b: Port,
    timer1: Timer1,
    timer2: Timer2,
    shift: ShiftRegister,
    control: AuxControl,
    flags: Interrupts,
    enabled: Interrupts,
    /// The timers that expired on this very tick.
    expiring: Interrupts,
}

impl Via {
    /// A chip at power-on, with its timers and their latches at &FFFF and every input high.
    pub fn new() -> Self {
        Self::default()
    }

    /// Pulses RES. It clears every register but the timers, their latches and the shift
    /// register, and stops those from interrupting.
    pub fn reset(&mut self) {
        self.port_a.reset();
        self.port_b.reset();
        self.timer1.armed = false;
        self.timer1.output = true;
        self.timer2.armed = false;
        self.shift.disable();
        self.control = AuxControl::empty();
        self.flags = Interrupts::empty();
        self.enabled = Interrupts::empty();
        self.expiring = Interrupts::empty();
    }

    /// Whether the chip is asking for an interrupt, which is when its IRQ pin is low.
    #[inline]
    pub fn irq(&self) -> bool {
        self.flags.intersects(self.enabled)
    }

    /// The interrupt flags that are set, enabled or not.
    #[inline]
    pub fn interrupt_flags(&self) -> Interrupts {
        self.flags
    }

    /// What [`read`](Self::read) would give, with no side effects.
    #[inline(always)]
    pub fn peek(&self, register: u8) -> u8 {
        match Register::select(register) {
            Register::PortB if self.is_latched(AuxControl::LATCH_B, Interrupts::CB1) => {
                self.port_b_over(self.port_b.latched)
            }
            Register::PortB => self.port_b(),
            Register::PortA | Register::PortANoHandshake => {
                if self.is_latched(AuxControl::LATCH_A, Interrupts::CA1) {
                    self.port_a.latched
                } else {
                    self.port_a()
                }
            }
            Register::DirectionB => self.port_b.direction,
            Register::DirectionA => self.port_a.direction,
            Register::Timer1Low => self.timer1.counter as u8,
            Register::Timer1High => (self.timer1.counter >> 8) as u8,
            Register::Timer1LatchLow => self.timer1.latch as u8,
            Register::Timer1LatchHigh => (self.timer1.latch >> 8) as u8,
            Register::Timer2Low => self.timer2.counter as u8,
            Register::Timer2High => (self.timer2.counter >> 8) as u8,
            Register::Shift => self.shift.value,
            Register::AuxiliaryControl => self.control.bits(),
            Register::PeripheralControl => self.port_b.control() << 4 | self.port_a.control(),
            Register::InterruptFlags => self.flags.bits() | if self.irq() { TOP_BIT } else { 0 },
            Register::InterruptEnable => self.enabled.bits() | TOP_BIT,
        }
    }

    /// Reads one of the 16 registers.
    #[inline]
    pub fn read(&mut self, register: u8) -> u8 {
        let value = self.peek(register);
        match Register::select(register) {
            Register::PortB => self.acknowledge_port_b(),
            Register::PortA => self.handshake_port_a(),
            Register::Timer1Low => self.acknowledge(Interrupts::TIMER1),
            Register::Timer2Low => self.acknowledge(Interrupts::TIMER2),
            Register::Shift => self.start_shifting(),
            _ => {}
        }
        value
    }

    /// What a read at `tick` gives, if it would change nothing.
    #[cfg(feature = "std")]
    #[inline(always)]
    pub(crate) fn read_quietly(&mut self, register: u8, tick: u64) -> Option<u8> {
        if Register::select(register) != Register::PortANoHandshake {
            self.advance_to(tick);
        }
        let is_quiet = match Register::select(register) {
            Register::PortB => !self.flags.intersects(Interrupts::CB1 | Interrupts::CB2),
            Register::Timer1Low => !self.flags.contains(Interrupts::TIMER1),
            Register::Timer2Low => !self.flags.contains(Interrupts::TIMER2),
            Register::PortA | Register::Shift => false,
            _ => true,
        };
        is_quiet.then(|| self.peek(register))
    }

    /// Whether a write changes nothing but a port's pins, and none of those changes by itself. The
    /// chip need not be advanced for it then.
    #[cfg(feature = "std")]
    #[inline(always)]
    pub(crate) fn only_sets_pins(&self, register: u8, value: u8) -> bool {
        let is_plain = match Register::select(register) {
            Register::PortANoHandshake | Register::DirectionA => true,
            Register::PortB => {
                let falling = self.port_b.direction & self.port_b.output & !value;
                falling & pins::PB6 == 0
                    && !self.flags.intersects(Interrupts::CB1 | Interrupts::CB2)
                    && !self.port_b.drives_line2()
            }
            _ => false,
        };
        is_plain && !self.control.contains(AuxControl::T1_DRIVES_PB7)
    }

    /// Writes one of the 16 registers.
    #[inline(always)]
    pub fn write(&mut self, register: u8, value: u8) {
        match Register::select(register) {
            Register::PortB => {
                self.change_port_b(|port| port.output = value);
                self.acknowledge_port_b();
                self.port_b.strobe();
            }
            Register::PortA => {
                self.port_a.output = value;
                self.handshake_port_a();
            }
            Register::PortANoHandshake => self.port_a.output = value,
            Register::DirectionB => self.change_port_b(|port| port.direction = value),
            Register::DirectionA => self.port_a.direction = value,
            Register::Timer1Low | Register::Timer1LatchLow => self.timer1.set_latch_low(value),
            Register::Timer1High => {
                self.timer1.load(value);
                self.acknowledge(Interrupts::TIMER1);
            }
            Register::Timer1LatchHigh => {
                self.timer1.set_latch_high(value);
                // In one-shot mode too (VIA.I1).
                self.acknowledge(Interrupts::TIMER1);
            }
            Register::Timer2Low => self.timer2.latch = value,
            Register::Timer2High => {
                self.timer2.load(value);
                self.acknowledge(Interrupts::TIMER2);
            }
            Register::Shift => {
                self.shift.value = value;
                self.start_shifting();
            }
            Register::AuxiliaryControl => self.set_control(AuxControl::from_bits_retain(value)),
            Register::PeripheralControl => {
                self.port_a.set_control(value);
                self.port_b.set_control(value >> 4);
            }
            Register::InterruptFlags => self.acknowledge(Interrupts::from_bits_truncate(value)),
            Register::InterruptEnable => {
                self.enabled
                    .set(Interrupts::from_bits_truncate(value), value & TOP_BIT != 0);
            }
        }
    }

    fn set_control(&mut self, control: AuxControl) {
        self.control = control;
        // If the mode changes on the very tick that timer 1 expires, it does not interrupt again,
        // whichever way the change goes (VIA.AC2, VIA.AC3).
        if self.expiring.contains(Interrupts::TIMER1) && !control.contains(AuxControl::T1_FREE_RUN)
        {
            self.timer1.armed = false;
        }
        if control.disables_shifting() {
            self.shift.disable();
            self.acknowledge(Interrupts::SHIFT);
        }
    }

    /// A port's input latch holds from the active edge until that edge is acknowledged.
    #[inline]
    fn is_latched(&self, latching: AuxControl, edge: Interrupts) -> bool {
        self.control.contains(latching) && self.flags.contains(edge)
    }

    #[inline]
    fn raise(&mut self, flag: Interrupts, happened: bool) {
        if happened {
            self.flags |= flag;
        }
    }

    /// Clears flags, but not that of a timer that expired on this very tick (VIA.I2).
    #[inline]
    fn acknowledge(&mut self, flags: Interrupts) {
        self.flags -= flags - self.expiring;
    }

    #[inline]
    fn handshake_port_a(&mut self) {
        self.flags -= Interrupts::CA1;
        if !self.port_a.line2_is_independent() {
            self.flags -= Interrupts::CA2;
        }
        self.port_a.strobe();
    }

    #[inline]
    fn acknowledge_port_b(&mut self) {
        self.flags -= Interrupts::CB1;
        if !self.port_b.line2_is_independent() {
            self.flags -= Interrupts::CB2;
        }
    }

    fn start_shifting(&mut self) {
        self.shift.start(self.control);
        self.acknowledge(Interrupts::SHIFT);
    }
}

stored!(struct Via {
    now: "now", port_a: "port_a", port_b: "port_b", timer1: "timer1", timer2: "timer2",
    shift: "shift", control: "control", flags: "flags", enabled: "enabled", expiring: "expiring",
});
