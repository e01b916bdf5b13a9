//! The Motorola MC6850 asynchronous communications interface adapter (ACIA).
//!
//! | Pin | Method | |
//! |---|---|---|
//! | RS, D0-D7 | [`read`](Acia::read), [`peek`](Acia::peek), [`write`](Acia::write) | Register 0 is status and control, 1 is data |
//! | Tx CLK | [`tick`](Acia::tick), [`advance_to`](Acia::advance_to) | The clock whose ticks the chip counts |
//! | Rx CLK | [`clock_receiver`](Acia::clock_receiver) | A clock of its own, which need not be regular |
//! | Tx Data, Rx Data | [`transmit_data`](Acia::transmit_data), [`set_receive_data`](Acia::set_receive_data) | `true` is mark, the idle level |
//! | /RTS, /CTS | [`request_to_send`](Acia::request_to_send), [`set_clear_to_send`](Acia::set_clear_to_send) | `true` is asserted: the pin is low |
//! | /DCD | [`set_carrier_lost`](Acia::set_carrier_lost) | `true` is the pin high |
//! | /IRQ | [`irq`](Acia::irq) | `true` is asserted |
//!
//! The chip does nothing until it has had a master reset and then a control word. Here its two
//! clocks are tied together and its output is looped back:
//!
//! ```
//! use bbc_micro::chips::acia::Acia;
//!
//! let mut acia = Acia::new();
//! acia.write(0, 0x03); // Master reset.
//! acia.write(0, 0x95); // Interrupt on receipt, 8 bits, no parity, 1 stop bit, clock / 16.
//! acia.write(1, b'A');
//! while !acia.irq() {
//!     acia.tick();
//!     acia.set_receive_data(acia.transmit_data());
//!     acia.clock_receiver(1);
//! }
//! assert_eq!(acia.read(1), b'A');
//! ```
//!
//! # Not modelled
//!
//! - The E clock: status and /IRQ follow their causes at once.
//! - The exact moment at which the transmit data register shows as empty. It is taken to be half a
//!   bit before the start bit, which suits real tapes but has not been measured on a real chip.
//! - /DCD acts at once, where the chip needs Rx CLK running to notice it.
//! - A new word format reaches the transmitter with its next character, not in mid-character.

mod control;
mod receiver;
#[cfg(test)]
mod tests;
mod transmitter;

use control::Control;
use receiver::Receiver;
use transmitter::Transmitter;

bitflags::bitflags! {
    /// The status register.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    struct Status: u8 {
        const RECEIVE_DATA_FULL = 1 << 0;
        const TRANSMIT_DATA_EMPTY = 1 << 1;
        const CARRIER_LOST = 1 << 2;
        const NOT_CLEAR_TO_SEND = 1 << 3;
        const FRAMING_ERROR = 1 << 4;
        const OVERRUN = 1 << 5;
        const PARITY_ERROR = 1 << 6;
        const INTERRUPT_REQUEST = 1 << 7;
    }
}

/// The register select line: low for status and control, high for data.
const DATA_REGISTER: u8 = 1;

/// How far the chip is through the resets that it needs before it will work.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Reset {
    /// Held by the power-on logic, which only a master reset releases.
    #[default]
    PowerOn,
    /// In the first master reset, which still holds /RTS high.
    First,
    /// In a later master reset.
    Master,
    Released,
}

/// An MC6850. See the [module](self) for its pins.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Acia {
    now: u64,
    reset: Reset,
    control: Control,
    transmitter: Transmitter,
    receiver: Receiver,
    receiving_space: bool,
    not_clear_to_send: bool,
    carrier_lost: bool,
    carrier_loss_latched: bool,
}

impl Acia {
    /// A chip at power-on, waiting for its master reset.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads the status register (0) or the receive data register (1).
    pub fn read(&mut self, register: u8) -> u8 {
        let value = self.peek(register);
        if register & DATA_REGISTER != 0 {
            self.receiver.acknowledge();
            // The datasheet asks for a status read first, but on the real chip that beebjit's
            // author measured, reading the data is enough.
            self.carrier_loss_latched = false;
        }
        value
    }

    /// What [`read`](Self::read) would give, with no side effects.
    #[inline]
    pub fn peek(&self, register: u8) -> u8 {
        if register & DATA_REGISTER != 0 {
            return self.receiver.data();
        }
        let mut status = self.receiver.status();
        status.set(Status::TRANSMIT_DATA_EMPTY, self.ready_to_transmit());
        status.set(
            Status::CARRIER_LOST,
            self.carrier_lost || self.carrier_loss_latched,
        );
        status.set(Status::NOT_CLEAR_TO_SEND, self.not_clear_to_send);
        status.set(Status::INTERRUPT_REQUEST, self.irq());
        status.bits()
    }

    /// Writes the control register (0) or the transmit data register (1).
    pub fn write(&mut self, register: u8, value: u8) {
        if register & DATA_REGISTER == 0 {
            self.write_control(Control::from_bits_retain(value));
        } else if self.running() {
            self.transmitter.write(value);
        }
    }

    fn write_control(&mut self, control: Control) {
        self.control = control;
        self.reset = match (self.reset, control.contains(Control::MASTER_RESET)) {
            (Reset::PowerOn, false) => Reset::PowerOn,
            (Reset::PowerOn | Reset::First, true) => Reset::First,
            (_, true) => Reset::Master,
            (_, false) => Reset::Released,
        };
        if !self.running() {
            self.transmitter = Transmitter::default();
            self.receiver.initialise();
            self.carrier_loss_latched = false;
        }
    }

    /// The control register, which the CPU cannot read.
    pub fn control(&self) -> u8 {
        self.control.bits()
    }

    /// The ticks of Tx CLK so far.
    pub fn now(&self) -> u64 {
        self.now
    }

    /// One tick of Tx CLK.
    pub fn tick(&mut self) {
        self.now = self.now.wrapping_add(1);
        if self.running() {
            self.transmitter.tick(self.control);
        }
    }

    /// Jumps to a later tick of Tx CLK.
    pub fn advance_to(&mut self, tick: u64) {
        let ticks = tick.saturating_sub(self.now);
        self.now += ticks;
        if self.running() {
            self.transmitter.advance(ticks, self.control);
        }
    }

    /// The next tick of Tx CLK at which Tx Data or /IRQ may change, or `None` with nothing to send.
    pub fn next_event(&self) -> Option<u64> {
        let ticks = self.transmitter.ticks_to_event(self.control)?;
        self.now.checked_add(ticks)
    }

    /// Gives Rx CLK some pulses, with Rx Data steady. However many they are, this takes no longer
    /// than one character does.
    pub fn clock_receiver(&mut self, pulses: u64) {
        for _ in 0..pulses {
            if !self.is_receiving() {
                break;
            }
            self.receiver.sample(!self.receiving_space, self.control);
        }
    }

    /// Whether Rx CLK has work to do. If not, it changes nothing until another input changes.
    pub fn is_receiving(&self) -> bool {
        self.running() && !self.carrier_lost && !self.receiver.is_settled(!self.receiving_space)
    }

    /// Drives Rx Data: `true` for mark, as it is at first.
    pub fn set_receive_data(&mut self, mark: bool) {
        self.receiving_space = !mark;
    }

    /// Drives /CTS: `true`, as it is at first, for low. While it is high the transmit data register
    /// never shows as empty, though what is written there is still sent.
    pub fn set_clear_to_send(&mut self, clear: bool) {
        self.not_clear_to_send = !clear;
    }

    /// Drives /DCD: `true` for high, which holds the receiver in reset. The rise is latched in the
    /// status register, and interrupts, until the data register is read.
    pub fn set_carrier_lost(&mut self, lost: bool) {
        if lost && !self.carrier_lost {
            self.carrier_loss_latched = self.running();
            self.receiver.initialise();
        }
        self.carrier_lost = lost;
    }

    /// The level of Tx Data: `true` for mark.
    pub fn transmit_data(&self) -> bool {
        self.transmitter.is_marking() && !(self.running() && self.control.contains(Control::BREAK))
    }

    /// Whether /RTS is low.
    pub fn request_to_send(&self) -> bool {
        matches!(self.reset, Reset::Master | Reset::Released) && self.control.requests_to_send()
    }

    /// Whether /IRQ is low.
    pub fn irq(&self) -> bool {
        let received = self.receiver.status().contains(Status::RECEIVE_DATA_FULL);
        self.control.contains(Control::RECEIVE_INTERRUPT) && (received || self.carrier_loss_latched)
            || self.control.interrupts_on_transmit() && self.ready_to_transmit()
    }

    fn running(&self) -> bool {
        self.reset == Reset::Released
    }

    fn ready_to_transmit(&self) -> bool {
        self.running() && !self.not_clear_to_send && self.transmitter.has_room()
    }
}

stored!(enum Reset { PowerOn: "PowerOn", First: "First", Master: "Master", Released: "Released" });
stored!(struct Acia {
    now: "now", reset: "reset", control: "control", transmitter: "transmitter",
    receiver: "receiver", receiving_space: "receiving_space",
    not_clear_to_send: "not_clear_to_send", carrier_lost: "carrier_lost",
    carrier_loss_latched: "carrier_loss_latched",
});
