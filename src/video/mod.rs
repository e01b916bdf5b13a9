//! The picture: the [`Frame`] that the monitor shows, and where its [`Beam`] is.
//!
//! ```text
//! CRTC --address--> RAM --byte--+---------------> video ULA --pixels--> monitor --> Frame
//!   |                           +--> SAA5050 -------^                      ^
//!   +------------------------------ HSYNC, VSYNC --------------------------+
//! ```
//!
//! In the source, start with `circuit.rs`, which is that diagram a cycle at a time. `spans.rs` gets
//! the same pixels many cycles at once.

mod address;
mod beam;
mod bitmap;
mod circuit;
mod deferred;
mod export;
mod frame;
mod paint;
mod probe;
mod reuse;
#[cfg(feature = "snapshot")]
mod saved;
mod spans;
mod teletext;
#[cfg(test)]
mod tests;
mod text;
mod window;

use std::mem;
use std::sync::{Arc, OnceLock};

pub use beam::Beam;
pub(crate) use circuit::Circuit;
pub use export::{BufferError, PixelFormat};
pub use frame::Frame;
#[cfg(feature = "png")]
pub(crate) use frame::write_rgb_png;
pub(crate) use probe::{Fetch, Scan, trace_pixel};
#[cfg(feature = "snapshot")]
pub(crate) use saved::Screen;
pub use text::Glyph;

use crate::chips::crtc::{Crtc, MOST_JUMPS_AHEAD};
use crate::chips::video_ula::{Control, VideoUla};
use address::Ram;
use bitmap::Tables;
use deferred::{Deferred, Write};
use paint::Painter;
use teletext::Stamps;
use window::Window;

/// R10 upward, the cursor and the start address, alter neither the timing nor the present row.
const FIRST_UNTIMED_REGISTER: u8 = 10;
const START_ADDRESS: [u8; 2] = [12, 13];
/// A program that changes the CRTC's timing tends to do so again within the scanline, which would
/// waste a long look ahead. So the first look is short, and each after it is twice as long.
const JUMPS_AHEAD_AFTER_WRITE: usize = 2;

/// The video circuit and the monitor, with the frames that they draw.
#[derive(Clone)]
pub(crate) struct Video {
    circuit: Circuit,
    drawing: bool,
    /// Whether this field is being drawn. One that was missed at its top is not drawn at all.
    painting: bool,
    /// The field being drawn, and the last whole one.
    back: Arc<Frame>,
    front: Arc<Frame>,
    frames: u64,
    /// The count of fields when `front` was finished. Once the count moves on, it is out of date.
    front_field: u64,
    /// What is shown in place of a `front` that is out of date. It lasts until the video advances.
    preview: OnceLock<Arc<Frame>>,
    deferred: Deferred,
    tables: Tables,
    stamps: Stamps,
    /// What each tick has done, while a pixel is being traced.
    scans: Option<Vec<Scan>>,
    /// The CRTC tick before which VSYNC does not change.
    vsync_due: u64,
    window: Window,
    /// How many jumps the CRTC may make in looking ahead.
    jumps_ahead: usize,
}

impl Default for Video {
    fn default() -> Self {
        Self::from(Circuit::default())
    }
}

/// Resumes from a saved state, not drawing.
impl From<Circuit> for Video {
    fn from(circuit: Circuit) -> Self {
        let black = Arc::new(Frame::default());
        let mut video = Self {
            circuit,
            drawing: false,
            painting: false,
            back: Arc::clone(&black),
            front: black,
            frames: 0,
            front_field: 0,
            preview: OnceLock::new(),
            deferred: Deferred::default(),
            tables: Tables::default(),
            stamps: Stamps::default(),
            scans: None,
            vsync_due: 0,
            window: Window::default(),
            jumps_ahead: MOST_JUMPS_AHEAD,
        };
        video.circuit.drain();
        video.plan();
        video
    }
}

impl Video {
    /// One cycle. No write may be deferred.
    pub fn tick(&mut self, ram: &Ram) {
        self.preview.take();
        if let Some(scans) = &mut self.scans {
            scans.push(self.circuit.scan(ram));
        }
        let fields = self.fields();
        let frame = self.painting.then(|| Arc::make_mut(&mut self.back));
        self.circuit.tick(ram, frame);
        self.follow_field(fields);
        self.plan();
    }

    /// Reaches the state and the pixels that ticking until `cycle` would.
    pub fn advance_to(&mut self, cycle: u64, ram: &Ram) {
        self.preview.take();
        while self.circuit.now < cycle {
            let fields = self.fields();
            if self.painting {
                let mut painter = Painter {
                    ram,
                    frame: Arc::make_mut(&mut self.back),
                    deferred: &mut self.deferred,
                    tables: &mut self.tables,
                    stamps: &mut self.stamps,
                };
                self.circuit.draw_field_to(cycle, &mut painter);
            } else {
                self.circuit.skip_field_to(cycle, &mut self.deferred);
            }
            self.follow_field(fields);
        }
        self.deferred.make_writes_by(cycle, &mut self.circuit);
        self.plan();
    }

    /// A cycle before which none of `vsync`, `fields` and `fetch_window` changes.
    pub fn next_event(&self) -> Option<u64> {
        let circuit = &self.circuit;
        let event = circuit.cycle_of(self.vsync_due.min(self.window.end()));
        let event = event.min(circuit.monitor.field_deadline());
        Some(event.max(circuit.now.saturating_add(1)))
    }

    pub fn vsync(&self) -> bool {
        self.circuit.crtc.vsync()
    }

    /// The fields that the monitor has finished.
    pub fn fields(&self) -> u64 {
        self.circuit.monitor.fields
    }

    pub fn read_crtc(&mut self, register: u8) -> u8 {
        self.circuit.crtc.read(register)
    }

    pub fn peek_crtc(&self, register: u8) -> u8 {
        self.circuit.crtc.peek(register)
    }

    pub fn write_crtc(&mut self, register: u8, value: u8) {
        let crtc = &self.circuit.crtc;
        let number = crtc.selected();
        let changes = register & 1 != 0 && crtc.register(number) != value;
        let (vsync, fields) = (self.vsync(), self.fields());
        self.circuit.crtc.write(register, value);
        if changes && number < FIRST_UNTIMED_REGISTER {
            self.circuit.follow_vsync(vsync);
            self.follow_field(fields);
            (self.vsync_due, self.jumps_ahead) = (0, JUMPS_AHEAD_AFTER_WRITE);
            self.window.expire();
            self.plan();
        } else if changes && START_ADDRESS.contains(&number) {
            self.follow_start_address();
            self.deferred.make_room();
        }
    }

    pub fn write_ula(&mut self, register: u8, value: u8) {
        self.circuit.ula.write(register, value);
        if self.drawing {
            self.deferred.make_room();
        }
    }

    /// Takes a write that lands at `cycle`, if that needs no advance and changes neither
    /// `next_event` nor `fetch_window`. Says whether it did.
    #[inline(always)]
    pub fn write_crtc_quietly(&mut self, cycle: u64, register: u8, value: u8) -> bool {
        let crtc = &mut self.circuit.crtc;
        if register & 1 == 0 {
            crtc.write(0, value);
            return true;
        }
        let old = self.deferred.start_address();
        let [high, low] = old.unwrap_or(crtc.start_address()).to_be_bytes();
        let address = match crtc.selected() {
            number if number == START_ADDRESS[0] => u16::from_be_bytes([value, low]),
            number if number == START_ADDRESS[1] => u16::from_be_bytes([high, value]),
            _ => return false,
        };
        self.window_allows_start(address) && self.deferred.add(cycle, Write::StartAddress(address))
    }

    /// The same for the ULA.
    #[inline(always)]
    pub fn write_ula_quietly(&mut self, cycle: u64, register: u8, value: u8) -> bool {
        let ula = &mut self.circuit.ula;
        let (is_palette, changes) = (register & 1 != 0, ula.would_change(register, value));
        if self.drawing && is_palette {
            return !changes && self.deferred.is_empty()
                || self.deferred.add(cycle, Write::Palette(value));
        }
        let retimes = (ula.control().bits() ^ value) & Control::FAST_CLOCK.bits() != 0;
        let is_quiet = is_palette || !changes || !self.drawing && !retimes;
        if is_quiet {
            ula.write(register, value);
        }
        is_quiet
    }

    /// Outputs 4 and 5 of IC32.
    pub fn set_screen_wrap(&mut self, c0: bool, c1: bool) {
        let wrap = address::ScreenWrap { c0, c1 };
        if mem::replace(&mut self.circuit.wrap, wrap) != wrap {
            self.plan_window();
        }
    }

    pub fn strobe_light_pen(&mut self) {
        self.circuit.crtc.strobe_light_pen();
    }

    /// Drawing starts with this field if it has only just begun, and otherwise with the next.
    pub fn set_drawing(&mut self, drawing: bool) {
        if mem::replace(&mut self.drawing, drawing) != drawing {
            self.set_painting(drawing && self.circuit.can_start_drawing());
            self.plan();
        }
    }

    pub fn is_drawing(&self) -> bool {
        self.drawing
    }

    /// The last field that was drawn whole, or black.
    pub fn frame(&self) -> &Frame {
        &self.front
    }

    /// The last field to end, if it was drawn.
    pub fn last_field(&self) -> Option<&Frame> {
        (self.front_field == self.fields()).then(|| self.frame())
    }

    /// The frame of the video that `run_ahead` gives. It is called once, however often this is,
    /// until the video next advances.
    pub fn preview(&self, run_ahead: impl FnOnce() -> Self) -> &Frame {
        self.preview.get_or_init(|| run_ahead().front)
    }

    /// Runs until a whole field has been drawn, with nothing else in the machine changing.
    pub fn draw_next_field(&mut self, ram: &Ram) {
        let frames = self.frames;
        self.set_drawing(true);
        while self.frames == frames {
            self.advance_to(self.next_event().unwrap_or(u64::MAX), ram);
        }
    }

    /// The fields that were drawn whole.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    pub fn beam(&self) -> Beam {
        self.circuit.monitor.beam
    }

    pub fn crtc(&self) -> &Crtc {
        &self.circuit.crtc
    }

    pub fn ula(&self) -> &VideoUla {
        &self.circuit.ula
    }

    /// The architectural state.
    #[cfg(any(feature = "snapshot", all(test, feature = "serde")))]
    pub fn circuit(&self) -> &Circuit {
        &self.circuit
    }

    /// The screen's rows, trimmed and joined by newlines. In a bitmap mode a cell is read if it
    /// is one of `font`, in any two colours.
    pub fn screen_text(&self, ram: &Ram, font: &[Glyph]) -> String {
        self.circuit.screen_text(ram, font)
    }

    /// Shows the field that has ended, if the count has moved on from `fields`.
    #[inline]
    fn follow_field(&mut self, fields: u64) {
        if self.fields() != fields && self.drawing {
            if self.painting {
                mem::swap(&mut self.back, &mut self.front);
                self.frames += 1;
                self.front_field = self.fields();
            }
            self.set_painting(true);
        }
    }

    fn set_painting(&mut self, painting: bool) {
        self.painting = painting;
        self.window.expire();
        if painting {
            Arc::make_mut(&mut self.back).start();
        } else {
            self.circuit.drain();
        }
    }

    /// Works out `vsync_due` and the window again, if the CRTC has reached them.
    #[inline]
    fn plan(&mut self) {
        let crtc = &self.circuit.crtc;
        if crtc.now() >= self.vsync_due {
            self.vsync_due = crtc.next_vsync_change(self.jumps_ahead);
            self.jumps_ahead = MOST_JUMPS_AHEAD.min(self.jumps_ahead * 2);
        }
        if crtc.now() >= self.window.end() {
            self.plan_window();
        }
    }
}
