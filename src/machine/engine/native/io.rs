//! The functions that compiled code calls to reach the chips.
//!
//! The address is known when the call is compiled, so the busiest chips and registers each have a
//! function of their own, with nothing left to decode.

use super::host::HostContext;
use crate::machine::Paging;
use crate::machine::board::io_map::Select::{self, *};
use crate::machine::memory::paging::Acccon;

/// Takes the address, and gives the byte.
pub type Reader = extern "sysv64" fn(&mut HostContext, u32) -> u32;
/// Takes the address, with the instruction's own in the high half, and the byte.
pub type Writer = extern "sysv64" fn(&mut HostContext, u32, u32);

const REGISTER_LINES: u16 = 0x0F;

/// A chip, and perhaps one of its registers. The first that fits is used.
const BUSIEST: [(Select, Option<u16>); 15] = [
    (SystemVia, Some(0)),
    (SystemVia, Some(3)),
    (SystemVia, Some(13)),
    (SystemVia, Some(15)),
    (SystemVia, None),
    (UserVia, Some(13)),
    (UserVia, None),
    (Crtc, Some(0)),
    (Crtc, Some(1)),
    (VideoUla, Some(1)),
    (VideoUla, None),
    (Acia, None),
    (FloppyLow, None),
    (WriteOnlyRomsel, None),
    (Romsel, None),
];

macro_rules! for_each_busiest {
    ($function:ident) => {
        for_each_busiest!($function; 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14)
    };
    ($function:ident; $($number:literal)*) => {
        [$($function::<$number>),*]
    };
}

pub fn reader(paging: Paging, address: u16) -> Reader {
    const READERS: [Reader; BUSIEST.len()] = for_each_busiest!(read_busy);
    find(paging, address).map_or(read_any, |number| READERS[number])
}

pub fn writer(paging: Paging, address: u16) -> Writer {
    const WRITERS: [Writer; BUSIEST.len()] = for_each_busiest!(write_busy);
    find(paging, address).map_or(write_any, |number| WRITERS[number])
}

/// No latch changes what a write to any of them selects.
fn find(paging: Paging, address: u16) -> Option<usize> {
    let select = Select::for_write(paging, address);
    BUSIEST.iter().position(|&(chip, register)| {
        chip == select && register.is_none_or(|it| it == address & REGISTER_LINES)
    })
}

/// The same chip and address, in a form that the optimiser can see through.
#[inline(always)]
fn known<const NUMBER: usize>(address: u16) -> (Select, u16) {
    let (select, register) = const { BUSIEST[NUMBER] };
    let address = register.map_or(address, |it| address & !REGISTER_LINES | it);
    (select, address)
}

extern "sysv64" fn read_busy<const NUMBER: usize>(context: &mut HostContext, address: u32) -> u32 {
    let (select, known) = known::<NUMBER>(address as u16);
    let is_hidden = context
        .outside
        .board
        .memory
        .paging()
        .acccon
        .contains(Acccon::TEST);
    match context.quietly(select, |board, lands| {
        (!is_hidden).then(|| board.read_quietly(select, known, lands))?
    }) {
        Some(value) => value.into(),
        None => read_any(context, address),
    }
}

extern "sysv64" fn write_busy<const NUMBER: usize>(
    context: &mut HostContext,
    site: u32,
    value: u32,
) {
    let (select, address) = known::<NUMBER>(site as u16);
    if const { matches!(BUSIEST[NUMBER].0, WriteOnlyRomsel | Romsel) } {
        return write(context, select, site, value);
    }
    let quiet = context.quietly(select, |board, lands| {
        (board.write_quietly(select, address, value as u8, lands)).then_some(())
    });
    if quiet.is_none() {
        write_any(context, site, value);
    }
}

#[inline(never)]
extern "sysv64" fn read_any(context: &mut HostContext, address: u32) -> u32 {
    let address = address as u16;
    let select = Select::for_read(context.outside.board.memory.paging(), address);
    context.catching(move |context| {
        let end = context.start_io(select);
        context.outside.board.data_bus = address.to_be_bytes()[0];
        let value = context.outside.board.read_io(select, address);
        context.finish_io(end, true);
        value
    })
}

#[inline(never)]
extern "sysv64" fn write_any(context: &mut HostContext, site: u32, value: u32) {
    let select = Select::for_write(context.outside.board.memory.paging(), site as u16);
    write(context, select, site, value);
}

#[inline(always)]
fn write(context: &mut HostContext, select: Select, site: u32, value: u32) {
    let (address, pc, value) = (site as u16, (site >> 16) as u16, value as u8);
    context.catching(move |context| {
        let end = context.start_io(select);
        let board = &mut *context.outside.board;
        let pages = matches!(select, WriteOnlyRomsel | Romsel | AccessControl);
        let index = pages.then(|| {
            board.memory.follow_code(pc);
            board.memory.read_index(pc)
        });
        board.data_bus = value;
        board.write_io(select, address, value);
        let is_mapped = index.is_none_or(|index| board.memory.read_index(pc) == index);
        context.finish_io(end, is_mapped);
        0
    });
}

/// Makes a store that the page table has refused, if that was for the beam. Takes the address, with
/// the cycles that the block has paid for after the store in the high half. Gives zero if it did.
pub extern "sysv64" fn write_near_beam(context: &mut HostContext, site: u32, value: u32) -> u32 {
    let is_made = context.write_near_beam(site as u16, value as u8, (site >> 16).into());
    (!is_made).into()
}
