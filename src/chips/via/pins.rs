//! The pins on the peripheral side. `true` is a high level.

use super::Via;
use super::port::Port;
use super::registers::{AuxControl, Interrupts, ShiftClock};

pub(super) const PB6: u8 = 1 << 6;
const PB7: u8 = 1 << 7;

/// What the chip drives on its peripheral pins, whatever is driven into them.
///
/// Wire these to another chip's inputs. The levels on the pins would not do, because they include
/// what that chip drives, and so would hold a shared line low for ever.
///
/// ```
/// use bbc_micro::chips::via::Via;
///
/// let mut via = Via::new();
/// via.write(0x3, 0x0F); // PA0 to PA3 are outputs.
/// via.write(0x1, 0x05);
/// via.set_port_a(0x00); // The outside pulls every pin low.
///
/// assert_eq!(via.port_a(), 0x00);
/// let outputs = via.outputs();
/// assert_eq!((outputs.port_a.driven, outputs.port_a.levels), (0x0F, 0xF5));
/// assert_eq!(outputs.ca2, None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outputs {
    /// PA0 to PA7.
    pub port_a: PortOutput,
    /// PB0 to PB7, with timer 1 on PB7 if it has been given the pin.
    pub port_b: PortOutput,
    /// CA2, or `None` while it is an input.
    pub ca2: Option<bool>,
    /// CB1, or `None` unless the chip makes the shift register's clock.
    pub cb1: Option<bool>,
    /// CB2, or `None` while it is an input.
    pub cb2: Option<bool>,
}

/// What the chip drives on one port, as a bit for each pin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PortOutput {
    /// The pins that are outputs.
    pub driven: u8,
    /// Their levels, and 1 for the other pins, so that an AND joins two ports.
    pub levels: u8,
}

impl Via {
    /// What the chip itself drives on its pins.
    #[inline(always)]
    pub fn outputs(&self) -> Outputs {
        let timer_pin = if self.control.contains(AuxControl::T1_DRIVES_PB7) {
            PB7
        } else {
            0
        };
        let drives_cb2 = self.control.contains(AuxControl::SHIFT_OUT) || self.port_b.drives_line2();
        Outputs {
            port_a: PortOutput {
                driven: self.port_a.direction,
                levels: self.port_a.outputs_over(0xFF),
            },
            port_b: PortOutput {
                driven: self.port_b.direction | timer_pin,
                levels: self.port_b_over(0xFF),
            },
            ca2: self.port_a.drives_line2().then(|| self.ca2()),
            cb1: self.drives_cb1().then(|| self.cb1()),
            cb2: drives_cb2.then(|| self.cb2()),
        }
    }

    /// The levels on port A's pins. Its outputs only pull up weakly, so a pin is low if either
    /// the chip or the outside drives it low.
    #[inline]
    pub fn port_a(&self) -> u8 {
        self.port_a.outputs_over(0xFF) & self.port_a.input
    }

    /// The levels on port B's pins. Its outputs override the outside.
    #[inline]
    pub fn port_b(&self) -> u8 {
        self.port_b_over(self.port_b.input)
    }

    /// Sets the levels that the outside drives on port A, with 1 for a pin that it leaves alone.
    #[inline]
    pub fn set_port_a(&mut self, levels: u8) {
        self.port_a.input = levels;
    }

    /// Sets the levels that the outside drives on port B, with 1 for a pin that it leaves alone.
    #[inline]
    pub fn set_port_b(&mut self, levels: u8) {
        self.change_port_b(|port| port.input = levels);
    }

    /// The level on CA2.
    #[inline]
    pub fn ca2(&self) -> bool {
        self.port_a.line2()
    }

    /// The level on CB1, which is an output when the chip makes the shift register's clock.
    #[inline]
    pub fn cb1(&self) -> bool {
        if self.drives_cb1() {
            self.shift.clock
        } else {
            self.port_b.line1_input
        }
    }

    /// The level on CB2.
    #[inline]
    pub fn cb2(&self) -> bool {
        if self.control.contains(AuxControl::SHIFT_OUT) {
            self.shift.output
        } else {
            self.port_b.line2()
        }
    }

    /// Sets the level that the outside drives on CA1.
    #[inline]
    pub fn set_ca1(&mut self, level: bool) {
        let active = self.port_a.drive_line1(level, self.port_a());
        self.raise(Interrupts::CA1, active);
    }

    /// Sets the level that the outside drives on CA2. It has no effect while CA2 is an output.
    #[inline]
    pub fn set_ca2(&mut self, level: bool) {
        let active = self.port_a.drive_line2(level);
        self.raise(Interrupts::CA2, active);
    }

    /// Sets the level that the outside drives on CB1. It has no effect while CB1 is an output.
    #[inline]
    pub fn set_cb1(&mut self, level: bool) {
        if level == self.port_b.line1_input || self.drives_cb1() {
            self.port_b.line1_input = level;
            return;
        }
        let active = self.port_b.drive_line1(level, self.port_b());
        self.raise(Interrupts::CB1, active);
        // Even mode 0, "disabled", shifts in on CB1. Rockwell's datasheet says so, and SD card
        // adapters for the BBC Micro's user port rely on it (1541ultimate pull request 141).
        let finished = self.shift.edge(level, self.port_b.line2(), self.control);
        self.raise(Interrupts::SHIFT, finished);
    }

    /// Sets the level that the outside drives on CB2. It has no effect while CB2 is an output.
    #[inline]
    pub fn set_cb2(&mut self, level: bool) {
        let active = self.port_b.drive_line2(level);
        self.raise(
            Interrupts::CB2,
            active && !self.control.contains(AuxControl::SHIFT_OUT),
        );
    }

    #[inline]
    fn drives_cb1(&self) -> bool {
        !matches!(
            self.control.shift_clock(),
            ShiftClock::Disabled | ShiftClock::External
        )
    }

    /// What the chip drives on port B, and `inputs` on the other pins.
    #[inline]
    pub(super) fn port_b_over(&self, inputs: u8) -> u8 {
        let levels = self.port_b.outputs_over(inputs);
        if self.control.contains(AuxControl::T1_DRIVES_PB7) {
            // Timer 1 takes the pin whatever the direction register says (VIA.PB7).
            levels & !PB7 | if self.timer1.output { PB7 } else { 0 }
        } else {
            levels
        }
    }

    /// Timer 2 watches the PB6 pin, so it also counts the chip's own pulses (beebjit issue 56).
    #[inline(always)]
    pub(super) fn change_port_b(&mut self, change: impl FnOnce(&mut Port)) {
        let pb6 = |port: &Port| port.outputs_over(port.input) & PB6 != 0;
        let was_high = pb6(&self.port_b);
        change(&mut self.port_b);
        if was_high && !pb6(&self.port_b) && self.timer2.counts_pulses {
            let timer2 = self.timer2.count(self.control);
            self.follow_timer2(timer2, 0);
        }
    }
}
