//! Everything but the CPU, and the two ways of moving it through time.

mod byte_log;
pub(crate) mod clock;
pub(crate) mod device;
pub(crate) mod floppy;
mod io;
pub(crate) mod io_map;
pub(crate) mod keyboard;
pub(crate) mod printer;
mod quiet;
pub(crate) mod schedule;
pub(crate) mod serial;
pub(crate) mod wiring;

use super::SecondProcessor;
use super::memory::Memory;
use super::memory::paging::Acccon;
use crate::chips::mc146818::Mc146818;
use crate::chips::upd7002::Upd7002;
use crate::chips::via::Via;
use crate::sound::Sound;
use crate::video::Video;
use device::{Device, UserPort};
use floppy::Floppy;
use keyboard::Keyboard;
use printer::Printer;
use schedule::{Schedule, Unit};
use serial::Serial;
use wiring::{Latch, Lines, via_ticks};

#[derive(Clone)]
pub(crate) struct Board {
    /// The cycle that the board has been brought to. On the fast bus a chip may be further
    /// behind, but none has anything to show for the difference.
    pub now: u64,
    pub memory: Memory,
    /// The last byte read or written, which is what a read gets if nothing answers it. That was
    /// measured on a Model B, whose bus is buffered (b2's issues 70 and 104). The Master's is not,
    /// and we have no measurement of it.
    pub data_bus: u8,
    pub video: Video,
    pub system_via: Via,
    pub user_via: Via,
    pub latch: Latch,
    pub keyboard: Keyboard,
    pub clock: Option<Mc146818>,
    pub sound: Sound,
    pub adc: Upd7002,
    pub fire_buttons: [bool; 2],
    pub floppy: Floppy,
    pub serial: Serial,
    pub tube: Option<Box<SecondProcessor>>,
    pub printer: Option<Printer>,
    pub devices: Vec<Box<dyn Device>>,
    /// The levels that the devices were last told of.
    pub user_port: UserPort,
    pub lines: Lines,
    pub schedule: Schedule,
}

impl Board {
    pub fn new(memory: Memory, clock: Mc146818, devices: Vec<Box<dyn Device>>) -> Self {
        let parts = memory.paging().model.parts();
        let mut board = Self {
            now: 0,
            memory,
            data_bus: 0xFF,
            video: Video::default(),
            system_via: Via::default(),
            user_via: Via::default(),
            latch: Latch::empty(),
            keyboard: Keyboard::default(),
            clock: parts.has_clock.then_some(clock),
            sound: Sound::default(),
            adc: Upd7002::default(),
            fire_buttons: [false; 2],
            floppy: Floppy::new(parts.disc),
            serial: Serial::default(),
            tube: None,
            printer: None,
            devices,
            user_port: UserPort::default(),
            lines: Lines::default(),
            schedule: Schedule::default(),
        };
        board.wire_slow_bus();
        board.settle();
        board
    }

    /// The reference way: every chip, every cycle.
    pub fn tick_to(&mut self, cycle: u64) {
        while self.now < cycle {
            self.now += 1;
            self.video.tick(self.memory.screen_ram());
            self.sound.tick();
            self.tick_clock();
            self.floppy.tick();
            self.serial.tick();
            if self.now.is_multiple_of(2) {
                self.adc.tick();
            } else {
                self.system_via.tick();
                self.user_via.tick();
            }
            for device in &mut self.devices {
                device.advance_to(self.now);
            }
            self.settle_tube();
            self.wire_system_via();
            self.wire_user_port();
            self.wire_interrupts();
        }
    }

    /// The fast way: from one event to the next, touching only what is due.
    #[inline]
    pub fn skip_to(&mut self, cycle: u64) {
        while self.schedule.deadline() <= cycle {
            self.serve_deadline();
        }
        self.now = self.now.max(cycle);
    }

    #[inline(never)]
    fn serve_deadline(&mut self) {
        self.now = self.now.max(self.schedule.deadline());
        for unit in Unit::ALL {
            if self.schedule.is_due(unit, self.now) {
                self.catch_up(unit);
                self.publish(unit);
            }
        }
    }

    /// Brings every chip to the present, so that it can be looked at, and takes in whatever was
    /// changed from outside.
    pub fn settle(&mut self) {
        self.catch_up_clock();
        self.sound.advance_to(self.now);
        self.settle_tube();
        for unit in Unit::ALL {
            self.catch_up(unit);
            self.publish(unit);
        }
    }

    fn settle_tube(&mut self) {
        if let Some(second) = &mut self.tube {
            second.settle(self.now);
        }
    }

    /// Comes before a write to a page that the beam was about to read.
    #[inline(never)]
    pub fn let_beam_pass(&mut self, address: u16, value: u8) {
        if (self.video).narrow_window(self.now, self.memory.screen_ram()) {
            self.publish(Unit::Video);
        }
        if self.memory.beam_would_see(address, value) {
            self.catch_up(Unit::Video);
        }
    }

    /// Brings a unit to the present. It has had no event on the way.
    #[inline(always)]
    pub fn catch_up(&mut self, unit: Unit) {
        let now = self.now;
        match unit {
            Unit::Video => self.video.advance_to(now, self.memory.screen_ram()),
            Unit::Adc => self.adc.advance_to(now / 2),
            Unit::SystemVia => {
                self.system_via.advance_to(via_ticks(now));
                self.wire_keyboard_and_light_pen();
            }
            Unit::UserVia => {
                self.user_via.advance_to(via_ticks(now));
                self.wire_printer();
                for device in &mut self.devices {
                    device.advance_to(now);
                }
            }
            Unit::Floppy => self.floppy.advance_to(now),
            Unit::Serial => self.serial.advance_to(now),
        }
    }

    /// Passes on the outputs of a unit that is up to date, and books its next event.
    #[inline(always)]
    pub fn publish(&mut self, unit: Unit) {
        let due = match unit {
            Unit::Video => {
                if self.video.vsync() != self.lines.vsync {
                    self.refresh_system_via();
                }
                self.memory.set_beam_pages(self.video.fetch_window());
                self.video.next_event()
            }
            Unit::Adc => {
                self.refresh_system_via();
                self.adc.next_event().map(|tick| tick * 2)
            }
            Unit::SystemVia => self.next_system_via_event(),
            Unit::UserVia => {
                self.wire_user_port();
                self.next_user_via_event()
            }
            Unit::Floppy => self.floppy.next_event(),
            Unit::Serial => {
                if self.serial.has_news_for_devices() {
                    self.refresh_devices();
                }
                self.serial.next_event()
            }
        };
        self.schedule.set(unit, due);
        if !matches!(unit, Unit::Video | Unit::Adc) {
            self.wire_interrupts();
        }
    }

    #[cold]
    fn refresh_devices(&mut self) {
        self.catch_up(Unit::UserVia);
        self.wire_user_port();
        let due = self.next_user_via_event();
        self.schedule.set(Unit::UserVia, due);
    }

    #[inline(never)]
    fn refresh_system_via(&mut self) {
        self.system_via.advance_to(via_ticks(self.now));
        self.wire_system_via();
        let due = self.next_system_via_event();
        self.schedule.set(Unit::SystemVia, due);
        self.wire_interrupts();
    }

    /// BREAK does not reach the system VIA, which is how the OS tells it from power-on.
    pub fn press_break(&mut self) {
        self.set_acccon(Acccon::empty());
        self.user_via.reset();
        self.floppy.reset();
        if let Some(second) = &mut self.tube {
            second.reset(self.now);
        }
        for device in &mut self.devices {
            device.reset();
        }
        self.settle();
    }
}
