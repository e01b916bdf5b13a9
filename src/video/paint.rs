//! Painting the lines and spans that `spans.rs` has found to be simple.

use super::address::Ram;
use super::beam::Beam;
use super::bitmap::{Brush, Tables, for_each_pair};
use super::circuit::{Circuit, GAP_RASTER};
use super::deferred::Deferred;
use super::frame::{Columns, Frame};
use super::reuse::{Layout, TextLayout};
use super::teletext::{self, Line, Stamp, Stamps};
use crate::chips::saa5050::Attributes;

/// Microseconds from the CRTC's addressing a code to the SAA5050's showing it.
pub(super) const TELETEXT_DELAY: i32 = 3;

/// What drawing reads and writes, besides the circuit.
pub(super) struct Painter<'a> {
    pub ram: &'a Ram,
    pub frame: &'a mut Frame,
    pub deferred: &'a mut Deferred,
    pub tables: &'a mut Tables,
    pub stamps: &'a mut Stamps,
}

impl Circuit {
    /// Paints `count` characters from the beam, while the palette changes as it was written.
    #[inline]
    pub(super) fn draw_bitmap_span(&mut self, count: u32, painter: &mut Painter) {
        match self.clock_shift() {
            _ if self.crtc.raster() & GAP_RASTER != 0 => {}
            0 => self.draw_span_of::<8>(count as usize, painter),
            _ => self.draw_span_of::<16>(count as usize, painter),
        }
    }

    fn draw_span_of<const N: usize>(&mut self, count: usize, painter: &mut Painter) {
        let cycles_each = N as u64 / 8;
        let raster = self.crtc.raster();
        let mut done = 0;
        while done < count {
            let (run, columns) = self.run_of::<N>(painter.ram, done, count);
            let pixels = painter.frame.paint(self.monitor.beam, &columns);
            let characters = columns.visible(run);
            let start = self.now + (done + columns.skipped) as u64 * cycles_each;
            // Each turn draws from one write to the next, and `cycles` counts to it from `start`.
            let mut cycles = 0;
            while cycles < pixels.len() as u64 * cycles_each {
                painter.deferred.make_writes_by(start + cycles, self);
                let next = painter.deferred.next_write() - start;
                let first = cycles.div_ceil(cycles_each) as usize;
                let end = next.div_ceil(cycles_each).min(pixels.len() as u64) as usize;
                let brush = painter.tables.brush(&self.ula, end - first);
                if cycles % cycles_each != 0 {
                    brush.redraw_second_half(&mut pixels[first - 1], characters[first - 1], raster);
                }
                brush.draw(&mut pixels[first..end], &characters[first..end], raster);
                cycles = next;
            }
            done += run.len();
        }
    }

    /// Of `count` characters from the beam, those after the first `done` that are together in RAM.
    #[inline(always)]
    fn run_of<'a, const N: usize>(
        &self,
        ram: &'a Ram,
        done: usize,
        count: usize,
    ) -> (&'a [[u8; 8]], Columns<N>) {
        let address = self.crtc.address().wrapping_add(done as u16);
        let run = self.wrap.characters(ram, address, count - done);
        let beam = self.monitor.beam.right((done * N) as i32);
        (run, Columns::new(beam, run.len()))
    }

    /// Paints `count` characters from the beam, on this line and those below it in the row.
    #[inline]
    pub(super) fn draw_bitmap_lines(&self, lines: u32, count: u32, painter: &mut Painter) {
        match self.clock_shift() {
            0 => self.draw_characters::<8>(lines, count as usize, painter),
            _ => self.draw_characters::<16>(lines, count as usize, painter),
        }
    }

    fn draw_characters<const N: usize>(&self, lines: u32, count: usize, painter: &mut Painter) {
        let brush = painter.tables.brush(&self.ula, count * lines as usize);
        let mut done = 0;
        while done < count {
            let (characters, columns) = self.run_of::<N>(painter.ram, done, count);
            let visible = columns.visible(characters);
            if !self.draw_block(lines, &columns, visible, &brush, painter.frame) {
                for (beam, raster) in self.lines(lines) {
                    if raster & GAP_RASTER == 0 {
                        brush.draw(painter.frame.paint(beam, &columns), visible, raster);
                    }
                }
            }
            done += characters.len();
        }
    }

    /// Paints several lines as a block, which the frame may have already, if it can.
    #[inline]
    fn draw_block<const N: usize>(
        &self,
        lines: u32,
        columns: &Columns<N>,
        characters: &[[u8; 8]],
        brush: &Brush,
        frame: &mut Frame,
    ) -> bool {
        let (first_raster, raster_step) = (self.crtc.raster(), self.crtc.line_shape().raster_step);
        let rasters_before_gap = GAP_RASTER.saturating_sub(first_raster);
        if lines < 2 || (lines - 1) * u32::from(raster_step) >= rasters_before_gap.into() {
            return false;
        }
        let layout = Layout {
            settings: brush.settings(),
            start: columns.start,
            character_width: N as u8,
            lines: lines as u8,
            first_raster,
            raster_step,
        };
        frame.paint_block::<N>(
            self.monitor.beam,
            layout,
            characters,
            |line, pixels, characters| {
                brush.draw(pixels, characters, first_raster + line * raster_step);
            },
        )
    }

    /// The beam and the raster at this point of `count` lines of the row.
    fn lines(&self, count: u32) -> impl Iterator<Item = (Beam, u8)> + use<> {
        let (beam, raster) = (self.monitor.beam, self.crtc.raster());
        let step = self.crtc.line_shape().raster_step;
        (0..count).map(move |line| (beam.down(line), raster.wrapping_add(line as u8 * step)))
    }

    /// With the fast clock, the SAA5050 is given every other character.
    pub(super) fn draw_teletext_span(
        &mut self,
        microseconds: u32,
        enabled: bool,
        painter: &mut Painter,
    ) {
        let rows = self.teletext_rows(self.crtc.raster());
        let step = 2 >> self.clock_shift();
        for microsecond in 0..microseconds as u16 {
            self.clock_teletext(
                painter.ram,
                self.crtc.address() + microsecond * step,
                enabled,
            );
            if self.saa5050.showing().is_some() {
                let beam = self.monitor.beam.right(i32::from(microsecond) * 16);
                painter
                    .frame
                    .plot(beam, teletext::output(&self.saa5050, rows));
            }
        }
    }

    /// Draws lines of one row, unless the frame has them already.
    pub(super) fn draw_teletext_lines(&mut self, lines: u32, painter: &mut Painter) {
        let shape = self.crtc.line_shape();
        let (wrap, first) = (self.wrap, self.crtc.address());
        let code = |column: u32| painter.ram[wrap.translate(first + column as u16, 0)];
        let mut codes = [0; u8::MAX as usize];
        let codes = &mut codes[..shape.displayed as usize];
        for (column, slot) in (0..).zip(&mut *codes) {
            *slot = code(column);
        }
        self.teletext_latch = code(shape.length - 1);

        let (beam, raster) = (self.monitor.beam, self.crtc.raster());
        let layout = TextLayout {
            sweep: beam.sweep(),
            lines,
            rows: [0, shape.raster_step].map(|step| self.teletext_rows(raster.wrapping_add(step))),
            place: self.saa5050.place(),
        };
        let block = painter.frame.blank_scanlines(beam, lines);
        match (block.clone()).and_then(|block| painter.frame.repeat_text(block, layout, codes)) {
            Some(attributes) => (0..lines).for_each(|_| self.saa5050.end_line(&attributes)),
            None => {
                let attributes = self.paint_teletext_lines(lines, codes, painter);
                if let Some(block) = block {
                    (painter.frame).remember_text(block, layout, codes, attributes);
                }
            }
        }
    }

    /// Every line of a row has the same codes, so they are decoded once. Gives what they leave.
    fn paint_teletext_lines(
        &mut self,
        lines: u32,
        codes: &[u8],
        painter: &mut Painter,
    ) -> Attributes {
        let Stamps(stamps) = painter.stamps;
        let mut attributes = Attributes::default();
        let cells = (codes.iter()).map(|&code| self.saa5050.decode(&mut attributes, code));
        stamps.clear();
        stamps.extend(cells.map(Stamp::new));
        while stamps.pop_if(|stamp| stamp.is_black()).is_some() {}
        for (beam, raster) in self.lines(lines) {
            let line = Line::of(&self.saa5050, self.teletext_rows(raster));
            let columns = Columns::new(beam.right(TELETEXT_DELAY * 16), stamps.len());
            let pixels = painter.frame.paint(beam, &columns);
            for_each_pair(pixels, columns.visible(stamps), |pixels, stamp| {
                *pixels = stamp.draw(line)
            });
            self.saa5050.end_line(&attributes);
        }
        attributes
    }
}
