//! The tracks between the chips' pins.
//!
//! ```text
//!             CA1 <- vsync             CB1 <- end of conversion (low)
//! system VIA  CA2 <- keyboard          CB2 -> light pen strobe
//!             PA  <> the slow bus   PB0-3 -> IC32    PB4-5 <- fire buttons (low)
//! user VIA    PB, CB1, CB2 <> user port    PA, CA2 -> printer    CA1 <- printer
//! IRQ <- both VIAs, the ACIA, devices                   NMI <- the disc controller, devices
//! ```
//!
//! The slow bus has the keyboard, the sound chip and the Master's [clock](super::clock). A Master
//! can also assert IRQ with a bit of ACCCON.

use super::Board;
use super::device::UserPort;
use super::schedule::Unit;
use crate::chips::via::Interrupts;
use crate::machine::memory::paging::Acccon;

bitflags::bitflags! {
    /// The outputs of IC32, the addressable latch.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    pub(crate) struct Latch: u8 {
        const SOUND_DESELECTED = 1 << 0;
        const SPEECH_NOT_READING = 1 << 1;
        const SPEECH_NOT_WRITING = 1 << 2;
        const KEYBOARD_SCANNING = 1 << 3;
        const SCREEN_WRAP_C0 = 1 << 4;
        const SCREEN_WRAP_C1 = 1 << 5;
        const CAPS_LOCK_UNLIT = 1 << 6;
        const SHIFT_LOCK_UNLIT = 1 << 7;
    }
}

impl Latch {
    /// The one that these levels of port B address.
    #[inline(always)]
    fn output(port_b: u8) -> Self {
        Self::from_bits_retain(1 << (port_b & LATCH_ADDRESS))
    }
}

const SCREEN_WRAP: Latch = Latch::SCREEN_WRAP_C0.union(Latch::SCREEN_WRAP_C1);
const LATCH_ADDRESS: u8 = 0x07;
const LATCH_DATA: u8 = 0x08;
const FIRST_FIRE_BUTTON_BIT: u8 = 4;
const KEY_IS_DOWN: u8 = 0x80;

/// The last level on each line whose edges matter.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Lines {
    pub irq: bool,
    nmi: bool,
    /// NMI has become asserted, and the CPU has not yet noticed.
    pub nmi_edge: bool,
    pub vsync: bool,
    light_pen_low: bool,
}

/// How often a VIA has ticked by this cycle. It ticks halfway through each 1 MHz cycle.
#[inline(always)]
pub(crate) fn via_ticks(cycle: u64) -> u64 {
    cycle.div_ceil(2)
}

pub(super) fn cycle_of_via_tick(tick: u64) -> u64 {
    tick.saturating_mul(2) - 1
}

fn earlier(a: Option<u64>, b: Option<u64>) -> Option<u64> {
    a.into_iter().chain(b).min()
}

impl Board {
    /// The system VIA's control lines.
    #[inline]
    pub fn wire_system_via(&mut self) {
        self.lines.vsync = self.video.vsync();
        self.system_via.set_ca1(self.lines.vsync);
        self.system_via.set_cb1(!self.adc.end_of_conversion());
        self.wire_keyboard_and_light_pen();
    }

    /// Those of them that can change without an event of the video's or the converter's.
    #[inline(always)]
    pub fn wire_keyboard_and_light_pen(&mut self) {
        self.system_via.set_ca2(self.keyboard.interrupt(self.now));
        let was_low = std::mem::replace(&mut self.lines.light_pen_low, !self.system_via.cb2());
        if was_low && !self.lines.light_pen_low {
            self.strobe_light_pen();
        }
    }

    #[cold]
    fn strobe_light_pen(&mut self) {
        self.catch_up(Unit::Video);
        self.video.strobe_light_pen();
    }

    /// The system VIA's ports, which change only when the CPU or the user changes them.
    pub fn wire_slow_bus(&mut self) {
        let [first, second] = self.fire_buttons.map(u8::from);
        self.system_via
            .set_port_b(!((first | second << 1) << FIRST_FIRE_BUTTON_BIT));

        let before = self.latch;
        self.wire_latch();
        if (self.latch ^ before).intersects(SCREEN_WRAP) {
            self.wire_screen_wrap();
        }
        self.wire_port_a(before);
        self.wire_keyboard_and_light_pen();
    }

    #[inline(always)]
    pub(super) fn wire_latch(&mut self) {
        let port_b = self.system_via.port_b();
        self.latch
            .set(Latch::output(port_b), port_b & LATCH_DATA != 0);
    }

    /// Whether writing this to port B might.
    #[inline(always)]
    pub(super) fn may_change_screen_wrap(&self, value: u8) -> bool {
        let is_driven = self.system_via.outputs().port_b.driven & LATCH_ADDRESS == LATCH_ADDRESS;
        !is_driven || Latch::output(value).intersects(SCREEN_WRAP)
    }

    /// The chips that share port A, and that IC32, which has been `before`, chooses between.
    #[inline(always)]
    pub(super) fn wire_port_a(&mut self, before: Latch) {
        let slow_bus = self.wire_clock().unwrap_or(0xFF);
        if self.latch.contains(Latch::KEYBOARD_SCANNING) {
            self.keyboard.scan(self.now);
            self.system_via.set_port_a(slow_bus);
        } else {
            let down = self.keyboard.select(self.system_via.port_a());
            self.system_via
                .set_port_a(slow_bus & !KEY_IS_DOWN | if down { KEY_IS_DOWN } else { 0 });
        }

        if !(self.latch & before).contains(Latch::SOUND_DESELECTED) {
            self.sound.advance_to(self.now);
            self.sound.set_bus(
                !self.latch.contains(Latch::SOUND_DESELECTED),
                self.system_via.port_a(),
            );
        }
    }

    #[cold]
    fn wire_screen_wrap(&mut self) {
        self.catch_up(Unit::Video);
        self.video.set_screen_wrap(
            self.latch.contains(Latch::SCREEN_WRAP_C0),
            self.latch.contains(Latch::SCREEN_WRAP_C1),
        );
        self.publish(Unit::Video);
    }

    /// A held key pulses CA2 every 16 us, but once its flag is set the pulses change nothing.
    #[inline]
    pub fn next_system_via_event(&self) -> Option<u64> {
        let via = self.system_via.next_interrupt_or_cb2_change();
        let via = via.map(cycle_of_via_tick);
        if self.system_via.interrupt_flags().contains(Interrupts::CA2) {
            via
        } else {
            earlier(via, self.keyboard.next_change(self.now))
        }
    }

    #[inline]
    pub fn wire_printer(&mut self) {
        if let Some(printer) = &mut self.printer {
            printer.wire(&mut self.user_via, self.now);
        }
    }

    /// Passes bytes between the devices and the terminal on the RS423 port.
    #[inline(never)]
    fn wire_rs423(&mut self) {
        self.serial.advance_to(self.now);
        let received = self.serial.take_news_for_devices();
        for device in &mut self.devices {
            if let Some(byte) = received {
                device.rs423_received(byte);
            }
            let bytes = device.rs423_to_send();
            if !bytes.is_empty() {
                self.serial.send_rs423(&bytes);
            }
        }
        self.schedule.set(Unit::Serial, self.serial.next_event());
    }

    /// The user port, and all else that is wired when the user VIA or a device changes.
    #[inline]
    pub fn wire_user_port(&mut self) {
        self.wire_printer();
        if self.serial.terminal().is_some() {
            self.wire_rs423();
        }
        if !self.devices.is_empty() {
            self.drive_user_port();
            let levels = self.user_port_levels();
            if std::mem::replace(&mut self.user_port, levels) != levels {
                for device in &mut self.devices {
                    device.user_port_changed(levels);
                }
                self.drive_user_port();
            }
        }
    }

    fn user_port_levels(&self) -> UserPort {
        let via = &self.user_via;
        UserPort {
            data: via.port_b(),
            cb1: via.cb1(),
            cb2: via.cb2(),
        }
    }

    fn drive_user_port(&mut self) {
        let driven = || self.devices.iter().map(|device| device.user_port());
        self.user_via
            .set_port_b(driven().fold(0xFF, |data, port| data & port.data));
        self.user_via.set_cb2(driven().all(|port| port.cb2));
        self.user_via.set_cb1(driven().all(|port| port.cb1));
    }

    #[inline]
    pub fn next_user_via_event(&self) -> Option<u64> {
        if self.printer.is_none() && self.devices.is_empty() {
            return self.user_via.next_interrupt().map(cycle_of_via_tick);
        }
        let mut via = self.user_via.next_event().map(cycle_of_via_tick);
        if let Some(printer) = &self.printer {
            via = earlier(via, printer.next_event(self.now));
        }
        if self.devices.is_empty() {
            return via;
        }
        // A device hears its own answer a cycle later, so that two cannot argue for ever.
        let answer = (self.user_port_levels() != self.user_port).then_some(self.now);
        let devices = self.devices.iter().filter_map(|device| device.next_event());
        earlier(
            via,
            devices.chain(answer).min().map(|due| due.max(self.now + 1)),
        )
    }

    #[inline]
    pub fn wire_interrupts(&mut self) {
        let mut irq = self.system_via.irq() | self.user_via.irq() | self.serial.irq();
        irq |= self.memory.paging().acccon.contains(Acccon::IRQ);
        let mut nmi = self.floppy.nmi();
        for device in &self.devices {
            irq |= device.irq();
            nmi |= device.nmi();
        }
        self.lines.nmi_edge |= nmi && !self.lines.nmi;
        self.lines.irq = irq;
        self.lines.nmi = nmi;
    }
}

stored!(struct Lines {
    irq: "irq", nmi: "nmi", nmi_edge: "nmi_edge", vsync: "vsync", light_pen_low: "light_pen_low",
});
