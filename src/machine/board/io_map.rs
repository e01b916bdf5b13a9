//! The three I/O pages: what is where on each model, and how long it takes.

use std::ops::Range;

use crate::machine::memory::paging::{Acccon, Paging};

const IO: Range<u16> = 0xFC00..0xFF00;
const SHEILA: u16 = 0xFE00;
/// No model decodes more finely than this many addresses.
const GROUP: usize = 4;

/// RTS reads the byte before its target, which for this one is I/O.
pub(crate) const FIRST_AFTER_IO: u16 = IO.end;
/// The most cycles that a slow device adds to an access.
pub(crate) const LONGEST_STRETCH: u64 = 2;

#[inline(always)]
pub(crate) fn is_io(address: u16) -> bool {
    IO.contains(&address)
}

/// What an I/O address selects. A chip decodes only its own few lines, so it has mirrors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Select {
    /// FRED and JIM.
    OneMegahertzBus,
    Crtc,
    Acia,
    SerialUla,
    VideoUla,
    /// Nothing answers a read.
    WriteOnlyRomsel,
    Romsel,
    AccessControl,
    SystemVia,
    UserVia,
    /// The disc interface's registers 0 to 3.
    FloppyLow,
    /// Its registers 4 to 7.
    FloppyHigh,
    Adc,
    /// A second processor, if one is fitted there.
    Tube,
    /// The OS ROM, while ACCCON's test bit uncovers it.
    HiddenRom,
    /// Nothing is fitted, and the cycle is stretched.
    SlowGap,
    /// Nothing is fitted.
    FastGap,
}

/// What each group of addresses in SHEILA, the page at `&FE00`, selects.
pub(crate) struct IoMap([Select; 256 / GROUP]);

impl IoMap {
    /// Each entry reaches from its address's low byte to the next entry's.
    const fn new(entries: &[(u8, Select)]) -> Self {
        let mut groups = [FastGap; 256 / GROUP];
        let (mut group, mut entry) = (0, 0);
        while group < groups.len() {
            if entry + 1 < entries.len() && entries[entry + 1].0 as usize == group * GROUP {
                entry += 1;
            }
            groups[group] = entries[entry].1;
            group += 1;
        }
        Self(groups)
    }
}

use Select::*;

#[rustfmt::skip]
pub(crate) const MODEL_B: IoMap = IoMap::new(&[
    (0x00, Crtc),
    (0x08, Acia),
    (0x10, SerialUla),
    (0x18, SlowGap), // The Econet station number.
    (0x20, VideoUla),
    (0x30, WriteOnlyRomsel),
    (0x40, SystemVia),
    (0x60, UserVia),
    (0x80, FloppyLow), (0x84, FloppyHigh), (0x88, FloppyLow), (0x8C, FloppyHigh),
    (0x90, FloppyLow), (0x94, FloppyHigh), (0x98, FloppyLow), (0x9C, FloppyHigh),
    (0xA0, FastGap), // Econet.
    (0xC0, Adc),
    (0xE0, Tube),
]);

pub(crate) const MASTER: IoMap = IoMap::new(&[
    (0x00, Crtc),
    (0x08, Acia),
    (0x10, SerialUla),
    (0x18, Adc),
    (0x20, VideoUla),
    (0x24, FloppyLow),
    (0x28, FloppyHigh),
    (0x30, Romsel),
    (0x34, AccessControl),
    (0x38, FastGap), // Econet's interrupt switches.
    (0x40, SystemVia),
    (0x60, UserVia),
    (0x80, FastGap), // The modem, Econet and spare addresses.
    (0xE0, Tube),
]);

/// When an access takes effect, and when the CPU's cycle is over.
#[derive(Clone, Copy)]
pub(crate) struct Timing {
    pub lands: u64,
    pub ends: u64,
}

impl Select {
    #[inline(always)]
    pub fn for_write(paging: Paging, address: u16) -> Self {
        if address >= SHEILA {
            paging.model.parts().io.0[usize::from(address as u8) / GROUP]
        } else if paging.acccon.contains(Acccon::CARTRIDGE_IO) {
            FastGap
        } else {
            OneMegahertzBus
        }
    }

    #[inline(always)]
    pub fn for_read(paging: Paging, address: u16) -> Self {
        if paging.acccon.contains(Acccon::TEST) {
            HiddenRom
        } else {
            Self::for_write(paging, address)
        }
    }

    /// A slow device holds the CPU for one whole 1 MHz cycle, and those start on even counts.
    ///
    /// ```text
    /// cycle     0   1   2   3   4
    /// 1 MHz     |___/^^^|___/^^^|
    /// from 1        [ ......V...C     V: most chips see the access
    /// from 2            [ ..V...C     C: the CRTC does
    /// ```
    #[inline(always)]
    pub fn timing(self, starts: u64) -> Timing {
        let stretched = (starts + 3) & !1;
        match self {
            Crtc => Timing {
                lands: stretched,
                ends: stretched,
            },
            OneMegahertzBus | Acia | SerialUla | SystemVia | UserVia | Adc | SlowGap => Timing {
                lands: stretched - 1,
                ends: stretched,
            },
            _ => Timing {
                lands: starts,
                ends: starts + 1,
            },
        }
    }
}
