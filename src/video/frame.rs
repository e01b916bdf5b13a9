//! A finished picture.

use std::fmt;
use std::ops::Range;

use super::beam::{Beam, LEFT_EDGE, TOP_EDGE};
use super::reuse::{Layout, Source, Text, TextLayout};
use crate::chips::saa5050::Attributes;

const SCANLINES: usize = Frame::HEIGHT / 2;
/// Room at each end of a stored scanline for a character that is only partly in the frame.
const MARGIN: usize = 16;
const NO_BLOCK: u16 = u16::MAX;
const STRIDE: usize = MARGIN + Frame::WIDTH + MARGIN;

/// Multiply a colour by this to get the stored byte that shows it in both rows of a scanline.
pub(super) const BOTH_ROWS: u8 = 0x11;
/// The bits of a stored byte that hold the upper row.
pub(super) const UPPER_ROW: u8 = 0x0F;

/// What the monitor showed in one field: 768 by 576 square pixels, border included.
///
/// A pixel is a physical colour from 0 to 7, in which bit 0 is red, bit 1 green and bit 2 blue.
/// Across, pixels are at 16 MHz, as in MODE 0. Down, each scanline is two rows: the same twice in
/// the bitmap modes, and the rows of both interlaced fields in MODE 7, so nothing flickers.
///
/// The standard picture is 640 by 512 and in the middle. MODE 7's is 640 by 500 and starts
/// 16 pixels further right, as it does on a real monitor.
///
/// [`copy_to`](Self::copy_to) puts it in a buffer of your own, without allocating.
///
/// ```
/// use bbc_micro::Frame;
///
/// let frame = Frame::default();
/// assert_eq!(frame.pixel(Frame::PICTURE_LEFT, Frame::PICTURE_TOP), 0);
/// assert_eq!(frame.to_rgb().len(), frame.width() * frame.height() * 3);
/// ```
#[derive(Clone)]
pub struct Frame {
    /// `STRIDE` bytes a scanline, each with the upper row's colour in its low half and the lower
    /// row's in its high half. Empty until something is painted.
    bytes: Vec<u8>,
    /// The bytes of each scanline that were painted. The others stand for black whatever they
    /// hold, so that borders cost nothing and no frame is ever wiped.
    painted: [Extent; SCANLINES],
    /// By first scanline, what each block was drawn from. Empty until something is painted.
    sources: Vec<Source>,
    /// For each scanline, the first of the block that painted it last, if it was a block.
    blocks: [u16; SCANLINES],
}

#[derive(Clone, Copy, Default)]
pub(super) struct Extent {
    start: u16,
    end: u16,
}

impl Frame {
    /// Pixels across.
    pub const WIDTH: usize = 768;
    /// Pixels down.
    pub const HEIGHT: usize = 576;
    /// The `x` at which the standard picture starts.
    pub const PICTURE_LEFT: usize = 64;
    /// The `y` at which the standard picture starts.
    pub const PICTURE_TOP: usize = 32;
    /// The red, green and blue of each physical colour.
    pub const PALETTE: [[u8; 3]; 8] = [
        [0, 0, 0],
        [255, 0, 0],
        [0, 255, 0],
        [255, 255, 0],
        [0, 0, 255],
        [255, 0, 255],
        [0, 255, 255],
        [255, 255, 255],
    ];

    /// [`Frame::WIDTH`].
    pub fn width(&self) -> usize {
        Self::WIDTH
    }

    /// [`Frame::HEIGHT`].
    pub fn height(&self) -> usize {
        Self::HEIGHT
    }

    /// The colour at `x` from the left and `y` from the top. Outside the frame it is black.
    pub fn pixel(&self, x: usize, y: usize) -> u8 {
        if y >= Self::HEIGHT {
            return 0;
        }
        let (columns, bytes) = self.scanline(y / 2);
        if columns.contains(&x) {
            colour(bytes[x - columns.start], y)
        } else {
            0
        }
    }

    /// The colours of row `y`. Outside the frame they are black.
    pub fn row(&self, y: usize) -> [u8; Self::WIDTH] {
        let mut row = [0; Self::WIDTH];
        if y < Self::HEIGHT {
            let (columns, bytes) = self.scanline(y / 2);
            for (pixel, &byte) in row[columns].iter_mut().zip(bytes) {
                *pixel = colour(byte, y);
            }
        }
        row
    }

    /// The rows, from the top.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = [u8; Self::WIDTH]> + '_ {
        (0..Self::HEIGHT).map(|y| self.row(y))
    }

    /// The columns of a scanline that were painted, and their bytes.
    pub(super) fn scanline(&self, scanline: usize) -> (Range<usize>, &[u8]) {
        let Extent { start, end } = self.painted[scanline];
        let [start, end] = [start, end].map(|x| usize::from(x).clamp(MARGIN, MARGIN + Self::WIDTH));
        let bytes = self
            .bytes
            .get(scanline * STRIDE + start..scanline * STRIDE + end);
        (start - MARGIN..end - MARGIN, bytes.unwrap_or_default())
    }

    /// Makes the frame black, and ready to be painted.
    pub(super) fn start(&mut self) {
        self.bytes.resize(STRIDE * SCANLINES, 0);
        self.sources.resize(SCANLINES, Source::default());
        self.painted.fill(Extent::default());
    }

    /// The bytes of `columns` on the beam's scanline, if that is in the frame. The caller must fill
    /// every one, and paint each scanline from left to right.
    #[inline(always)]
    pub(super) fn paint<const N: usize>(
        &mut self,
        beam: Beam,
        columns: &Columns<N>,
    ) -> &mut [[u8; N]] {
        let scanline = (beam.line() - TOP_EDGE) as usize;
        let line = self.bytes.as_chunks_mut::<STRIDE>().0.get_mut(scanline);
        let (Some(line), Some(painted), 1..) =
            (line, self.painted.get_mut(scanline), columns.count)
        else {
            return &mut [];
        };

        self.blocks[scanline] = NO_BLOCK;
        let (start, end) = (columns.start, columns.start + columns.count * N);
        if painted.end == 0 {
            painted.start = start as u16;
        } else if usize::from(painted.end) < start {
            line[painted.end.into()..start].fill(0);
        }
        painted.end = painted.end.max(end as u16);
        line[start..end].as_chunks_mut().0
    }

    /// Paints a block: `characters` on each of the layout's lines, from the beam down. `draw` is
    /// given a line's number, and just the pixels and characters that have changed. Gives `false`, and
    /// paints nothing, unless the scanlines are all in the frame and have nothing else on them.
    #[inline]
    pub(super) fn paint_block<const N: usize>(
        &mut self,
        beam: Beam,
        layout: Layout,
        characters: &[[u8; 8]],
        draw: impl Fn(u8, &mut [[u8; N]], &[[u8; 8]]),
    ) -> bool {
        let blank = self.blank_scanlines(beam, layout.lines.into());
        let Some(scanlines) = blank.filter(|_| !characters.is_empty()) else {
            return false;
        };
        let (start, end) = (layout.start, layout.start + characters.len() * N);
        self.painted[scanlines.clone()].fill(Extent {
            start: start as u16,
            end: end as u16,
        });

        let intact = self.claim(scanlines.clone());
        let changed = self.sources[scanlines.start].update(layout, characters, intact);
        if !changed.is_empty() {
            for (line, bytes) in (0..).zip(&mut self.bytes.as_chunks_mut::<STRIDE>().0[scanlines]) {
                let pixels = &mut bytes[start..end].as_chunks_mut().0[changed.clone()];
                draw(line, pixels, &characters[changed.clone()]);
            }
        }
        true
    }

    /// The scanlines from the beam down, if they are all in the frame and have nothing on them.
    #[inline]
    pub(super) fn blank_scanlines(&self, beam: Beam, lines: u32) -> Option<Range<usize>> {
        let first = (beam.line() - TOP_EDGE) as usize;
        let scanlines = first..first.checked_add(lines as usize)?;
        let painted = self.painted.get(scanlines.clone())?;
        painted.iter().all(|it| it.end == 0).then_some(scanlines)
    }

    /// Makes scanlines a block, and says whether they already were.
    #[inline]
    fn claim(&mut self, scanlines: Range<usize>) -> bool {
        let first = scanlines.start as u16;
        let blocks = &mut self.blocks[scanlines];
        let intact = blocks.iter().all(|&block| block == first);
        blocks.fill(first);
        intact
    }

    /// Shows again what blank scanlines last had, if that was this teletext. Gives what its codes left.
    pub(super) fn repeat_text(
        &mut self,
        scanlines: Range<usize>,
        layout: TextLayout,
        codes: &[u8],
    ) -> Option<Attributes> {
        let first = scanlines.start;
        let text = self.sources[first].text.as_ref()?;
        let intact = (self.blocks[scanlines.clone()].iter()).all(|&block| block == first as u16);
        (intact && text.layout == layout && text.codes == codes).then(|| {
            self.painted[scanlines].fill(text.extent);
            text.attributes.clone()
        })
    }

    /// Notes that scanlines which were blank have just been painted from this teletext.
    pub(super) fn remember_text(
        &mut self,
        scanlines: Range<usize>,
        layout: TextLayout,
        codes: &[u8],
        attributes: Attributes,
    ) {
        self.sources[scanlines.start].text = Some(Box::new(Text {
            layout,
            codes: codes.into(),
            extent: self.painted[scanlines.start],
            attributes,
        }));
        self.claim(scanlines);
    }

    /// Paints one character at the beam.
    #[inline]
    pub(super) fn plot<const N: usize>(&mut self, beam: Beam, pixels: [u8; N]) {
        self.paint(beam, &Columns::new(beam, 1)).fill(pixels);
    }
}

/// The part of a run of characters, each `N` pixels wide, that is not off the sides of the frame.
pub(super) struct Columns<const N: usize> {
    /// The characters that are off to the left.
    pub skipped: usize,
    count: usize,
    /// The first byte in a stored scanline.
    pub start: usize,
}

impl<const N: usize> Columns<N> {
    #[inline]
    pub fn new(beam: Beam, characters: usize) -> Self {
        let x = beam.sweep() - LEFT_EDGE + MARGIN as i32;
        let skipped = ((-x).max(0) as usize).div_ceil(N);
        let start = (x + (skipped * N) as i32) as usize;
        let skipped = skipped.min(characters);
        let count = (characters - skipped).min(STRIDE.saturating_sub(start) / N);
        Self {
            skipped,
            count,
            start,
        }
    }

    /// The corresponding part of `characters`.
    #[inline]
    pub fn visible<'a, T>(&self, characters: &'a [T]) -> &'a [T] {
        &characters[self.skipped..][..self.count]
    }
}

/// The colour that a stored byte has in row `y`.
#[inline(always)]
pub(super) fn colour(byte: u8, y: usize) -> u8 {
    byte >> (y % 2 * 4) & 7
}

/// Writes a picture that has three bytes a pixel.
#[cfg(feature = "png")]
pub(crate) fn write_rgb_png(
    writer: impl std::io::Write,
    width: usize,
    rgb: &[u8],
) -> std::io::Result<()> {
    let mut encoder = png::Encoder::new(writer, width as u32, (rgb.len() / 3 / width) as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(rgb)?;
    Ok(writer.finish()?)
}

#[cfg(feature = "png")]
impl Frame {
    /// Writes the whole frame as a PNG, pixel for pixel.
    ///
    /// # Errors
    ///
    /// Those of `writer`.
    pub fn write_png(&self, writer: impl std::io::Write) -> std::io::Result<()> {
        write_rgb_png(writer, Self::WIDTH, &self.to_rgb())
    }

    /// Writes the whole frame as a PNG file, replacing any at `path`.
    ///
    /// # Errors
    ///
    /// If the file cannot be written.
    pub fn save_png(&self, path: impl AsRef<std::path::Path>) -> std::io::Result<()> {
        let mut file = Vec::new();
        self.write_png(&mut file)?;
        std::fs::write(path, file)
    }
}

/// A black frame.
impl Default for Frame {
    fn default() -> Self {
        Self {
            bytes: Vec::new(),
            painted: [Extent::default(); SCANLINES],
            sources: Vec::new(),
            blocks: [NO_BLOCK; SCANLINES],
        }
    }
}

impl PartialEq for Frame {
    fn eq(&self, other: &Self) -> bool {
        self.rows().eq(other.rows())
    }
}

impl Eq for Frame {}

impl fmt::Debug for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut counts = [0_u32; 8];
        for colour in self.rows().flatten() {
            counts[usize::from(colour)] += 1;
        }
        f.debug_struct("Frame")
            .field("pixels_of_each_colour", &counts)
            .finish_non_exhaustive()
    }
}
