//! The chips, their wiring and the monitor, a cycle at a time. This is the definition of the
//! picture; `spans` only reaches the same one sooner.

use super::address::{Ram, ScreenWrap, is_teletext};
use super::beam::{Hsync, Monitor};
use super::frame::{BOTH_ROWS, Frame};
use super::teletext::{self, Rows};
use crate::chips::crtc::Crtc;
use crate::chips::saa5050::Saa5050;
use crate::chips::video_ula::{Control, VideoUla};

/// A real CRTC starts with arbitrary values. These, MODE 7's, give a steady raster from the start.
const POWER_ON_CRTC: [u8; 12] = [63, 40, 51, 0x24, 30, 2, 25, 28, 0x93, 18, 0x72, 19];
/// RA3 blanks a bitmap, which makes the gaps between the rows of MODEs 3 and 6.
pub(super) const GAP_RASTER: u8 = 1 << 3;

/// All the architectural state of the video circuit.
///
/// What carries pixels (the latch, the ULA's shift register and cursor, and the SAA5050 but for
/// its flash) moves only in a field that is being drawn. No program can tell, as none can be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Circuit {
    pub(super) now: u64,
    pub(super) crtc: Crtc,
    pub(super) ula: VideoUla,
    pub(super) saa5050: Saa5050,
    /// IC15, which holds each byte for a microsecond on its way to the SAA5050.
    pub(super) teletext_latch: u8,
    pub(super) wrap: ScreenWrap,
    pub(super) monitor: Monitor,
}

impl Default for Circuit {
    fn default() -> Self {
        let mut ula = VideoUla::default();
        ula.write(0, Control::TELETEXT.bits());
        Self {
            now: 0,
            crtc: Crtc::with_registers(&POWER_ON_CRTC),
            ula,
            saa5050: Saa5050::default(),
            teletext_latch: 0,
            wrap: ScreenWrap::default(),
            monitor: Monitor::default(),
        }
    }
}

impl Circuit {
    /// A character lasts `1 << clock_shift()` cycles.
    pub(super) fn clock_shift(&self) -> u32 {
        u32::from(!self.ula.control().contains(Control::FAST_CLOCK))
    }

    /// The cycles of the present character that have gone.
    pub(super) fn phase(&self) -> u32 {
        self.now as u32 & self.clock_shift()
    }

    /// The cycle at which the CRTC will have ticked this often, at its present rate.
    pub(super) fn cycle_of(&self, tick: u64) -> u64 {
        let cycles = tick.wrapping_sub(self.crtc.now()) << self.clock_shift();
        (self.now).saturating_add(cycles.saturating_sub(self.phase().into()))
    }

    pub(super) fn shows_teletext(&self) -> bool {
        self.ula.control().contains(Control::TELETEXT)
    }

    /// One cycle, painted on `frame` if there is one.
    pub(super) fn tick(&mut self, ram: &Ram, frame: Option<&mut Frame>) {
        if let Some(frame) = frame {
            let pixels = self.shift_out(ram);
            if pixels != [0; 8] {
                frame.plot(self.monitor.beam, pixels);
            }
        }

        let vsync = self.crtc.vsync();
        let mut hsync = None;
        self.now = self.now.wrapping_add(1);
        if self.phase() == 0 {
            hsync = self.crtc.hsync_starts().then(|| self.hsync(1));
            self.crtc.tick();
            self.ula.unload();
        }
        self.monitor.advance(1, hsync);
        self.follow_vsync(vsync);
    }

    /// The sync pulse that began `characters` ago.
    pub(super) fn hsync(&self, characters: u32) -> Hsync {
        Hsync {
            began_ago: characters << self.clock_shift(),
            width: self.crtc.line_shape().hsync_width << self.clock_shift(),
        }
    }

    /// Passes on any change of VSYNC from `before`, or makes up for the lack of one.
    pub(super) fn follow_vsync(&mut self, before: bool) {
        let vsync = self.crtc.vsync();
        self.monitor.follow_field(self.now, vsync && !before);
        if before && !vsync {
            self.saa5050.start_field();
        }
        if self.monitor.realignment() == Some(self.now) {
            self.realign_teletext();
        }
    }

    /// Puts the SAA5050 on the line of the row that the CRTC is on.
    ///
    /// The chip counts lines only in fields that are drawn, and relies on VSYNC to start each one
    /// right. With no VSYNC the picture would depend on which earlier fields were drawn. A real chip
    /// keeps in step by counting, so this differs from it only when rows are not ten lines high, or
    /// when the field begins in the lower half of double-height text.
    #[cold]
    fn realign_teletext(&mut self) {
        self.drain_teletext();
        let line = if self.crtc.in_bottom_border() {
            0
        } else {
            let line = self.crtc.raster() / self.crtc.line_shape().raster_step;
            line + u8::from(!self.crtc.displays_more_of_line())
        };
        self.saa5050.go_to_line(line);
    }

    /// This cycle's pixels, as a frame stores them.
    fn shift_out(&mut self, ram: &Ram) -> [u8; 8] {
        let (address, raster) = (self.crtc.address(), self.crtc.raster());
        let enabled = self.crtc.display_enabled();
        let first_half = self.now & 1 == 0;

        if first_half {
            self.clock_teletext(ram, address, enabled);
        }
        if self.phase() == 0 {
            let shown = enabled && raster & GAP_RASTER == 0;
            self.ula
                .load(shown.then(|| ram[self.bitmap_source()]), self.crtc.cursor());
        }

        let mut pixels = u64::from_le_bytes(self.ula.tick()) * u64::from(BOTH_ROWS);
        if self.shows_teletext() {
            let microsecond = teletext::output(&self.saa5050, self.teletext_rows(raster));
            pixels = u64::from_le_bytes(microsecond.as_chunks().0[usize::from(!first_half)]);
        }
        if self.ula.inverts() {
            pixels ^= u64::from_le_bytes([7 * BOTH_ROWS; 8]);
        }
        pixels.to_le_bytes()
    }

    /// Where in RAM the ULA fetches the present character from.
    pub(super) fn bitmap_source(&self) -> usize {
        let address = self.crtc.address();
        // Teletext addresses alone would not refresh all the DRAM, so the board inverts address
        // line 6 in one half of each microsecond. Only a 2 MHz bitmap shows it.
        let is_inverted = is_teletext(address) && self.now & 1 == 0 && self.clock_shift() == 0;
        self.wrap.translate(address, self.crtc.raster()) ^ usize::from(is_inverted) << 6
    }

    /// The SAA5050 runs at 1 MHz whatever the CRTC does, and is fed only at teletext addresses.
    pub(super) fn clock_teletext(&mut self, ram: &Ram, address: u16, enabled: bool) {
        let fed = is_teletext(address);
        self.saa5050
            .tick((fed && enabled).then_some(self.teletext_latch));
        let fetches = fed && (enabled || !self.crtc.in_bottom_border());
        self.teletext_latch = if fetches {
            ram[self.wrap.translate(address, 0)]
        } else {
            0
        };
    }

    /// RA0 drives the SAA5050's rounding input.
    pub(super) fn teletext_rows(&self, raster: u8) -> Rows {
        if self.crtc.alternates_rasters() {
            Rows::Both
        } else if raster & 1 == 0 {
            Rows::Upper
        } else {
            Rows::Lower
        }
    }

    /// Whether drawing that started now would give this field just as if it had never stopped.
    pub(super) fn can_start_drawing(&self) -> bool {
        // The SAA5050 counts lines from the end of VSYNC, and may have missed one.
        let counting_lines = self.monitor.began_with_sync()
            && is_teletext(self.crtc.address())
            && !self.crtc.vsync()
            && !self.crtc.in_bottom_border();
        self.monitor.is_above_frame(self.now) && !counting_lines
    }

    /// Empties the ULA and the SAA5050 of pixels, because drawing is about to stop.
    pub(super) fn drain(&mut self) {
        while self.ula.in_cursor() {
            self.ula.load(None, false);
        }
        self.ula.unload();
        self.drain_teletext();
    }

    fn drain_teletext(&mut self) {
        while !self.saa5050.is_idle() {
            self.saa5050.tick(None);
        }
        self.teletext_latch = 0;
    }
}

stored!(struct Circuit {
    now: "now", crtc: "crtc", ula: "ula", saa5050: "saa5050", teletext_latch: "teletext_latch",
    wrap: "wrap", monitor: "monitor",
});
