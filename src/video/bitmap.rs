//! Bytes of a bitmap screen as a frame's pixels, by table.

use super::frame::BOTH_ROWS;
use crate::chips::video_ula::{Control, VideoUla, shift_by, shift_out};

/// Split screens come back to the same few palettes in every field.
const TABLES_KEPT: usize = 8;
/// A table is made once its palette has drawn this many bytes the slow way, which costs about as
/// much. The palettes that pass while a program rewrites all sixteen entries never get one.
const BYTES_WORTH_A_TABLE: usize = 128;
/// Fewer bytes than this are drawn sooner than their table is found.
const BYTES_WORTH_A_SEARCH: usize = 8;

/// The pixels of each byte in the two cycles of a 1 MHz character. At 2 MHz, the first eight.
type Table = [[u8; 16]; 256];

/// All that a byte's pixels depend on.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Settings {
    /// As a frame stores them.
    colours: [u8; 16],
    pixels_per_tick: u8,
}

impl Settings {
    fn of(ula: &VideoUla) -> Self {
        Self {
            colours: ula.colours().map(|colour| colour * BOTH_ROWS),
            pixels_per_tick: ula.pixels_per_tick(),
        }
    }

    /// Makes the `N` pixels of each byte.
    #[inline(always)]
    fn expand<const N: usize>(&self, pixels: &mut [[u8; N]], bytes: impl Iterator<Item = u8>) {
        match self.pixels_per_tick {
            1 => self.expand_by::<N, 1>(pixels, bytes),
            2 => self.expand_by::<N, 2>(pixels, bytes),
            4 => self.expand_by::<N, 4>(pixels, bytes),
            _ => self.expand_by::<N, 8>(pixels, bytes),
        }
    }

    #[inline(always)]
    fn expand_by<const N: usize, const PIXELS: usize>(
        &self,
        pixels: &mut [[u8; N]],
        bytes: impl Iterator<Item = u8>,
    ) {
        for (pixels, mut byte) in pixels.iter_mut().zip(bytes) {
            for cycle in pixels.as_chunks_mut().0 {
                (*cycle, byte) = shift_by::<PIXELS>(byte, &self.colours);
            }
        }
    }

    #[inline(never)]
    fn draw<const N: usize>(&self, pixels: &mut [[u8; N]], characters: &[[u8; 8]], raster: usize) {
        self.expand(pixels, characters.iter().map(|rasters| rasters[raster % 8]));
    }
}

/// Draws with the ULA's present settings: from a table if there is one, and otherwise directly.
pub(super) enum Brush<'a> {
    Table(&'a Table, &'a Settings),
    Direct(Settings),
}

impl Brush<'_> {
    pub fn settings(&self) -> Settings {
        let (&Self::Table(_, &settings) | &Self::Direct(settings)) = self;
        settings
    }

    /// Draws one raster of `characters`.
    #[inline(always)]
    pub fn draw<const N: usize>(&self, pixels: &mut [[u8; N]], characters: &[[u8; 8]], raster: u8) {
        let raster = usize::from(raster & 7);
        match self {
            Self::Table(table, _) => for_each_pair(pixels, characters, |pixels, rasters| {
                pixels.copy_from_slice(&table[usize::from(rasters[raster])][..N]);
            }),
            Self::Direct(settings) => settings.draw(pixels, characters, raster),
        }
    }

    /// For a 1 MHz character in the middle of which the palette changed.
    #[inline]
    pub fn redraw_second_half(&self, pixels: &mut [u8], character: [u8; 8], raster: u8) {
        let settings = self.settings();
        let shift = |byte| shift_out(byte, settings.pixels_per_tick, &settings.colours);
        let (_, rest) = shift(character[usize::from(raster & 7)]);
        pixels[8..].copy_from_slice(&shift(rest).0);
    }
}

/// Calls `visit` on each output and its input. The loop is unrolled eight times, which halves the
/// cost of a tiny `visit`.
#[inline(always)]
pub(super) fn for_each_pair<A, B>(outputs: &mut [A], inputs: &[B], visit: impl Fn(&mut A, &B)) {
    let (inputs, last_inputs) = inputs[..outputs.len()].as_chunks::<8>();
    let (outputs, last_outputs) = outputs.as_chunks_mut::<8>();
    for (outputs, inputs) in outputs.iter_mut().zip(inputs) {
        for index in 0..8 {
            visit(&mut outputs[index], &inputs[index]);
        }
    }
    for (output, input) in last_outputs.iter_mut().zip(last_inputs) {
        visit(output, input);
    }
}

/// A cache. A clone starts empty.
#[derive(Default)]
pub(super) struct Tables {
    settings: [Settings; TABLES_KEPT],
    tables: Vec<Table>,
    /// The table to replace next.
    oldest: usize,
    /// The ULA's registers when it was last drawn for, and its table, if that is known.
    registers: (Control, [u8; 16]),
    current: Option<usize>,
    drawn_without: usize,
}

impl Clone for Tables {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Tables {
    /// A brush with which to draw `bytes` bytes.
    #[inline(always)]
    pub fn brush(&mut self, ula: &VideoUla, bytes: usize) -> Brush<'_> {
        if self.registers != ula.registers() {
            (self.registers, self.current, self.drawn_without) = (ula.registers(), None, 0);
        }
        if self.current.is_none() && bytes >= BYTES_WORTH_A_SEARCH {
            self.current = self.find_or_make(Settings::of(ula), bytes);
        }
        match self.current {
            Some(index) => Brush::Table(&self.tables[index], &self.settings[index]),
            None => Brush::Direct(Settings::of(ula)),
        }
    }

    fn find_or_make(&mut self, settings: Settings, bytes: usize) -> Option<usize> {
        if let Some(index) = self.settings.iter().position(|kept| *kept == settings) {
            return Some(index);
        }
        self.drawn_without += bytes;
        if self.drawn_without < BYTES_WORTH_A_TABLE {
            return None;
        }

        let index = self.oldest;
        self.oldest = (index + 1) % TABLES_KEPT;
        self.settings[index] = settings;
        if index == self.tables.len() {
            self.tables.push([[0; 16]; 256]);
        }
        settings.expand(&mut self.tables[index], (0..256).map(|byte| byte as u8));
        Some(index)
    }
}
