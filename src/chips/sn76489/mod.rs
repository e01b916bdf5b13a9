//! The Texas Instruments SN76489 sound generator: three square waves and a noise source, each with
//! its own attenuator. It can also be the copy in Sega's consoles: see [`Kind`].
//!
//! | Pins | Methods of [`Sn76489`] |
//! |---|---|
//! | CLOCK | `tick`, `advance_to`. One tick is 16 cycles, the period of the chip's own divider |
//! | WE, D0-D7 | `set_bus`; or `write`, which skips the timing of the bus |
//! | AUDIO OUT | `output`; or `advance_with_steps`, to make samples from |
//! | Each channel, before they are mixed | `channel_outputs`; or `advance_with_channel_steps` |
//!
//! | Byte | Does |
//! |---|---|
//! | `1cc0dddd` | Selects channel `cc`'s period and sets its low four bits. Channel 3 is the noise, whose three bits are: white, not periodic; then a shift every 32, 64 or 128 ticks, or on each cycle of channel 2 |
//! | `1cc1dddd` | Selects channel `cc`'s attenuation and sets it: 2 dB a step, and 15 is off |
//! | `0-dddddd` | Sets the high six bits of the selected tone period, or the whole of any other selected register |
//!
//! A tone's output flips once every period.
//!
//! ```
//! use bbc_micro::chips::sn76489::Sn76489;
//!
//! let mut chip = Sn76489::new();
//! // Channel 0 at period 284 and full volume: 440 Hz from a 4 MHz clock.
//! for byte in [0x8C, 0x11, 0x90] {
//!     chip.write(byte);
//! }
//! chip.advance_to(2_000);
//!
//! let mut rises = 0;
//! chip.advance_with_steps(2_000 + 250_000, 0, |_tick, size| rises += u32::from(size > 0));
//! assert_eq!(rises, 440);
//! ```
//!
//! # Not modelled
//!
//! - The random state at power-on, and so the hum until a program silences the chip.
//! - The CE and READY pins, and the garbling of a byte that changes while it is being loaded.
//! - The analogue output stage: its inversion, its droop and the errors in its attenuators.

mod noise;
mod output;
#[cfg(test)]
mod tests;
mod tone;

use noise::Noise;
use tone::Tone;

const NOISE: usize = 3;
/// The tone generator that can clock the noise.
const NOISE_CLOCK: usize = 2;

/// A byte with this bit set selects a register, by the three bits below it.
const SELECTS: u8 = 0x80;
/// In a register's number, below the two bits of its channel.
const ATTENUATION: u8 = 1;
const NOISE_CONTROL: u8 = (NOISE as u8) << 1;
const OFF: u8 = 0x0F;

/// The datasheet's 32 clock cycles to load a byte.
const TICKS_TO_LOAD: u8 = 2;
/// While write enable stays low the chip loads again and again. Chris Evans measured a byte
/// every 16 µs at 4 MHz (Stardot thread 30838), and players of samples rely on it.
const TICKS_BETWEEN_LOADS: u8 = 4;

/// Whose chip it is.
///
/// | | Texas Instruments | Sega |
/// |---|---|---|
/// | The noise's shift register | 15 bits | 16 bits |
/// | White noise feeds back | Bits 0 and 1 | Bits 0 and 3 |
/// | A tone period of 0 lasts | 1,024 ticks | 1 tick |
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Kind {
    /// The SN76489AN, as in the BBC Micro, ColecoVision and SG-1000.
    #[default]
    TexasInstruments,
    /// The copy in the video chips of the Master System, Game Gear and Mega Drive.
    Sega,
}

/// An SN76489. See the [module](self) for its pins.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sn76489 {
    kind: Kind,
    now: u64,
    tones: [Tone; 3],
    noise: Noise,
    attenuations: [u8; 4],
    /// The number of the register that the last selecting byte named.
    selected: u8,
    write_enabled: bool,
    /// The last byte on the bus while write enable was low.
    data: u8,
    /// Whether `data` has been loaded already, so that to load it again changes no register.
    data_loaded: bool,
    /// Zero when no load is due.
    ticks_to_load: u8,
}

impl Default for Sn76489 {
    fn default() -> Self {
        Self::new()
    }
}

impl Sn76489 {
    /// A silent Texas Instruments chip, with write enable high.
    pub fn new() -> Self {
        Self::of_kind(Kind::TexasInstruments)
    }

    /// A silent chip of either kind, with write enable high.
    pub fn of_kind(kind: Kind) -> Self {
        Self {
            kind,
            now: 0,
            tones: Default::default(),
            noise: Noise::new(0, kind),
            attenuations: [OFF; 4],
            selected: 0,
            write_enabled: false,
            data: 0,
            data_loaded: false,
            ticks_to_load: 0,
        }
    }

    /// Whose chip this is.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Drives the bus; `write_enabled` means that WE is low.
    ///
    /// The chip loads the byte two ticks after WE falls, even if WE has risen by then, and again
    /// every four ticks for as long as WE stays low.
    #[inline]
    pub fn set_bus(&mut self, write_enabled: bool, data: u8) {
        self.write_enabled = write_enabled;
        if write_enabled {
            self.data = data;
            self.data_loaded = false;
            if self.ticks_to_load == 0 {
                self.ticks_to_load = TICKS_TO_LOAD;
            }
        } else if self.ticks_to_load > TICKS_TO_LOAD {
            self.ticks_to_load = 0;
        }
    }

    /// Loads a byte at once, for a host that does not model the bus.
    pub fn write(&mut self, byte: u8) {
        self.data_loaded = false;
        let selects = byte & SELECTS != 0;
        if selects {
            self.selected = byte >> 4 & 0b111;
        }
        let channel = usize::from(self.selected >> 1 & 0b11);
        if self.selected & ATTENUATION != 0 {
            self.attenuations[channel] = byte & 0x0F;
        } else if channel == NOISE {
            self.noise = Noise::new(byte, self.kind);
        } else if selects {
            self.tones[channel].set_period_low(byte);
        } else {
            self.tones[channel].set_period_high(byte);
        }
    }

    /// The 10-bit period registers of the three tones.
    pub fn periods(&self) -> [u16; 3] {
        self.tones.each_ref().map(Tone::period)
    }

    /// The 3-bit noise control register.
    pub fn noise_control(&self) -> u8 {
        self.noise.control()
    }

    /// The 4-bit attenuation registers of the three tones and the noise.
    pub fn attenuations(&self) -> [u8; 4] {
        self.attenuations
    }

    /// Ticks since power-on.
    #[inline]
    pub fn now(&self) -> u64 {
        self.now
    }

    /// Sixteen cycles of the clock.
    pub fn tick(&mut self) {
        self.now = self.now.wrapping_add(1);
        let rose = self.tones.each_mut().map(|tone| tone.tick(self.kind));
        let shifts = match self.noise.fixed_period() {
            Some(period) => self.now.is_multiple_of(period),
            None => rose[NOISE_CLOCK],
        };
        if shifts {
            self.noise.shift(1, self.kind);
        }
        match self.ticks_to_load {
            0 => {}
            1 => self.load(),
            _ => self.ticks_to_load -= 1,
        }
    }

    /// Jumps to the state that ticking would reach at `tick`, in a bounded time however far off
    /// that is. Does nothing unless `tick` is later than [`now`](Self::now).
    pub fn advance_to(&mut self, tick: u64) {
        let mut ticks = tick.saturating_sub(self.now);
        let mut wait = u64::from(self.ticks_to_load);
        while (1..=ticks).contains(&wait) {
            self.skip(wait);
            self.load();
            ticks -= wait;
            // While WE stays low the same byte is loaded again. Only the last such load matters.
            let repeats = if self.write_enabled { ticks } else { 0 };
            wait = repeats - repeats % u64::from(TICKS_BETWEEN_LOADS);
        }
        if ticks > 0 {
            self.skip(ticks);
            if self.ticks_to_load > 0 {
                self.ticks_to_load -= ticks as u8;
            }
        }
    }

    /// Runs the generators for one tick or more.
    fn skip(&mut self, ticks: u64) {
        let mut rises = [0; 3];
        for (rises, tone) in rises.iter_mut().zip(&mut self.tones) {
            *rises = tone.skip(ticks, self.kind);
        }
        let then = self.now;
        self.now += ticks;
        let shifts = match self.noise.fixed_period() {
            Some(period) => (self.now >> period.ilog2()) - (then >> period.ilog2()),
            None => rises[NOISE_CLOCK],
        };
        self.noise.skip(shifts, self.kind);
    }

    fn load(&mut self) {
        self.write(self.data);
        self.data_loaded = true;
        self.ticks_to_load = if self.write_enabled {
            TICKS_BETWEEN_LOADS
        } else {
            0
        };
    }

    /// Ticks to a load that may change a register.
    fn ticks_to_change(&self) -> Option<u64> {
        let matters = !(self.data_loaded && self.write_enabled);
        (matters && self.ticks_to_load > 0).then_some(self.ticks_to_load.into())
    }

    /// Whether repeated loads keep restarting the noise before its one set bit can get out.
    fn holds_noise_in_reset(&self) -> bool {
        self.data_loaded && self.write_enabled && self.selected == NOISE_CONTROL
    }
}

stored!(struct Sn76489 {
    kind: "kind",
    now: "now", tones: "tones", noise: "noise", attenuations: "attenuations", selected: "selected",
    write_enabled: "write_enabled", data: "data", data_loaded: "data_loaded",
    ticks_to_load: "ticks_to_load",
});
