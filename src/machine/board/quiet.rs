//! Quiet accesses: those that move no deadline, change no interrupt and leave the map alone.
//!
//! They are most of what programs do to the chips, and the fast engines make them without a pause.
//! A quiet read or write takes the cycle at which it lands, by which no chip may be due. If it
//! declines, it has done nothing that the ordinary access, which must follow, would not.

use super::Board;
use super::io_map::Select;
use super::wiring::{cycle_of_via_tick, via_ticks};
use crate::chips::via::Interrupts;
use crate::machine::tube::is_status;

const PORT_B: u8 = 0;
const DIRECTION_A: u8 = 3;
const PORT_A_WITHOUT_HANDSHAKE: u8 = 15;

impl Board {
    #[inline(always)]
    pub fn read_quietly(&mut self, select: Select, address: u16, lands: u64) -> Option<u8> {
        let via = match select {
            Select::SystemVia => &mut self.system_via,
            Select::UserVia => &mut self.user_via,
            _ => return self.read_status(select, address),
        };
        via.read_quietly(address as u8, via_ticks(lands))
    }

    /// Says whether it did.
    #[inline(always)]
    pub fn write_quietly(&mut self, select: Select, address: u16, value: u8, lands: u64) -> bool {
        let register = address as u8;
        match select {
            Select::Crtc => self.video.write_crtc_quietly(lands, register, value),
            Select::VideoUla => self.video.write_ula_quietly(lands, register, value),
            Select::SystemVia => match register & 0x0F {
                PORT_B => self.write_slow_bus::<PORT_B>(value, lands),
                DIRECTION_A => self.write_slow_bus::<DIRECTION_A>(value, lands),
                PORT_A_WITHOUT_HANDSHAKE => {
                    self.write_slow_bus::<PORT_A_WITHOUT_HANDSHAKE>(value, lands)
                }
                _ => false,
            },
            _ => false,
        }
    }

    /// This is how programs scan keys and play notes.
    #[inline(never)]
    fn write_slow_bus<const REGISTER: u8>(&mut self, value: u8, lands: u64) -> bool {
        let via = &self.system_via;
        let may_interrupt = self.keyboard.may_interrupt();
        if !via.only_sets_pins(REGISTER, value)
            || may_interrupt && !via.interrupt_flags().contains(Interrupts::CA2)
            || REGISTER == PORT_B && self.may_change_screen_wrap(value)
        {
            return false;
        }
        self.now = lands;
        self.system_via.write(REGISTER, value);
        let before = self.latch;
        if REGISTER == PORT_B {
            self.wire_latch();
        }
        self.wire_port_a(before);
        if may_interrupt {
            self.system_via.set_ca2(self.keyboard.interrupt(lands));
        }
        true
    }

    /// If a read would change nothing, and what it gives is holding still: that byte, and the cycle
    /// before which both stay so. The Tube's status does only [until](Self::wait_for_tube) the second
    /// processor changes it.
    pub fn steady_read(&mut self, select: Select, address: u16) -> Option<(u8, u64)> {
        let (register, deadline) = (address as u8, self.schedule.deadline());
        let via = match select {
            Select::SystemVia => &mut self.system_via,
            Select::UserVia => &mut self.user_via,
            Select::Tube if is_status(address) && self.tube_is_selected() => {
                return Some((self.tube.as_mut()?.host_read(self.now, register), deadline));
            }
            _ => return Some((self.read_status(select, address)?, deadline)),
        };
        via.advance_to(via_ticks(self.now));
        let changes = cycle_of_via_tick(via.steady_until(register)?);
        Some((via.peek(register), deadline.min(changes)))
    }

    /// For a CPU that will do nothing until `cycle` unless the Tube's status changes. Gives a cycle,
    /// no later, before which it does not.
    pub fn wait_for_tube(&mut self, cycle: u64) -> u64 {
        (self.tube.as_mut()).map_or(cycle, |second| second.run_while_unheard(cycle))
    }

    /// Reads a register that changes only at its chip's events, and that reading leaves alone. The
    /// chip need not be caught up for it.
    #[inline(always)]
    fn read_status(&self, select: Select, address: u16) -> Option<u8> {
        match select {
            Select::Acia if address & 1 == 0 => Some(self.serial.peek_acia(0)),
            Select::FloppyLow if address & 3 == 0 => Some(self.floppy.i8271()?.peek(0)),
            Select::Adc if address & 3 == 0 => Some(self.adc.peek(0)),
            _ => None,
        }
    }
}
