//! The Master's clock chip, which hangs on the system VIA's slow bus.
//!
//! ```text
//! PA <> AD0-7    PB6 -> chip enable    PB7 -> address strobe    IC32 1 -> R/W    IC32 2 -> data strobe
//! ```
//!
//! Its IRQ goes to a link that was sold open. So nothing sees it change, and it sets no deadline.

use super::Board;
use super::wiring::Latch;
use crate::chips::mc146818::{Mc146818, Pins};
use crate::machine::CYCLES_PER_SECOND;

const CHIP_ENABLE: u8 = 1 << 6;
const ADDRESS_STROBE: u8 = 1 << 7;
/// The Master has no speech chip, and gives its two outputs of IC32 to the clock.
const READ: Latch = Latch::SPEECH_NOT_READING;
const DATA_STROBE: Latch = Latch::SPEECH_NOT_WRITING;

/// The start of the CMOS RAM, as `*CONFIGURE` leaves it. Chapter 4 of the Advanced Master Reference
/// Manual has the layout. Where a Model B has such a setting, this is the same.
#[rustfmt::skip]
const CONFIGURATION: [u8; 17] = [
    0, 254, 0, 235, 0, // No Econet station, and the usual servers.
    0xC9,              // LANG 12, which is BASIC, and FILE 9, which is DFS.
    0xFF, 0xFF,        // No ROM is unplugged.
    0, 0,              // For EDIT, and for a modem.
    0x07,              // MODE 7, TV 0,0.
    0xE0,              // FLOPPY, NODIR, CAPS, FDRIVE 0.
    50, 8,             // DELAY and REPEAT.
    10,                // IGNORE.
    0x39,              // PRINT 1, BAUD 7, TUBE.
    0xA2,              // DATA 5, NOBOOT, SCROLL, INTUBE, LOUD.
];

/// A clock whose battery has kept a working configuration.
pub fn configured() -> Mc146818 {
    let mut clock = Mc146818::new();
    clock.ram_mut()[..CONFIGURATION.len()].copy_from_slice(&CONFIGURATION);
    clock
}

/// How often the clock has ticked by this cycle.
pub fn clock_ticks(cycle: u64) -> u64 {
    let (seconds, rest) = (cycle / CYCLES_PER_SECOND, cycle % CYCLES_PER_SECOND);
    seconds * Mc146818::TICKS_PER_SECOND + rest * Mc146818::TICKS_PER_SECOND / CYCLES_PER_SECOND
}

impl Board {
    pub(super) fn tick_clock(&mut self) {
        if let Some(clock) = &mut self.clock
            && clock.now() < clock_ticks(self.now)
        {
            clock.tick();
        }
    }

    pub(super) fn catch_up_clock(&mut self) {
        if let Some(clock) = &mut self.clock {
            clock.advance_to(clock_ticks(self.now));
        }
    }

    /// Drives the clock's pins, and gives what it drives back onto the slow bus.
    #[inline(always)]
    pub(super) fn wire_clock(&mut self) -> Option<u8> {
        let clock = self.clock.as_mut()?;
        let port_b = self.system_via.port_b();
        let mut pins = Pins::empty();
        pins.set(Pins::CHIP_ENABLE, port_b & CHIP_ENABLE != 0);
        pins.set(Pins::ADDRESS_STROBE, port_b & ADDRESS_STROBE != 0);
        pins.set(Pins::READ, self.latch.contains(READ));
        pins.set(Pins::DATA_STROBE, self.latch.contains(DATA_STROBE));
        if pins.contains(Pins::CHIP_ENABLE) {
            clock.advance_to(clock_ticks(self.now));
        }
        clock.set_bus(pins, self.system_via.port_a());
        clock.data()
    }
}
