//! What a read or a write of each I/O address does.

use super::Board;
use super::io_map::Select;
use super::schedule::Unit;
use crate::chips::tube_ula::Side;
use crate::machine::memory::paging::{Acccon, Region};
use crate::machine::{Model, Tube};

/// The 1 MHz bus is pulled up.
const UNCLAIMED: u8 = 0xFF;
/// A stretched cycle gives an undriven data bus time to drain.
const DRAINED: u8 = 0x00;

impl Board {
    /// What a read would give, on a settled board whose data bus was left holding `floating`.
    pub fn peek_io(&self, select: Select, address: u16, floating: u8) -> u8 {
        let register = address as u8;
        match select {
            Select::OneMegahertzBus => self
                .devices
                .iter()
                .filter_map(|device| device.peek(address))
                .fold(UNCLAIMED, |a, b| a & b),
            Select::Crtc => self.video.peek_crtc(register),
            Select::Acia => self.serial.peek_acia(register),
            Select::SystemVia => self.system_via.peek(register),
            Select::UserVia => self.user_via.peek(register),
            Select::FloppyLow | Select::FloppyHigh => self
                .floppy
                .peek(floppy_register(select, address))
                .unwrap_or(floating),
            Select::Romsel => self.memory.paging().romsel(),
            Select::AccessControl => self.memory.paging().acccon(),
            Select::HiddenRom => self.memory.peek(Region::Os, address).unwrap_or(floating),
            Select::Adc => self.adc.peek(register),
            Select::Tube => match self.tube.as_ref().filter(|_| self.tube_is_selected()) {
                Some(second) => second.ula().peek(Side::Host, register),
                None => floating,
            },
            Select::SerialUla | Select::SlowGap => DRAINED,
            Select::VideoUla | Select::WriteOnlyRomsel | Select::FastGap => floating,
        }
    }

    #[inline(never)]
    pub fn read_io(&mut self, select: Select, address: u16) -> u8 {
        let register = address as u8;
        match select {
            Select::OneMegahertzBus => self.access(Unit::UserVia, |board| {
                board
                    .devices
                    .iter_mut()
                    .filter_map(|device| device.read(address))
                    .fold(UNCLAIMED, |a, b| a & b)
            }),
            Select::Crtc => self.access(Unit::Video, |board| board.video.read_crtc(register)),
            Select::Acia => self.access(Unit::Serial, |board| board.serial.read_acia(register)),
            Select::SerialUla => {
                // It has no read line, so it takes whatever is on the bus as a write.
                self.access(Unit::Serial, |board| board.serial.write_ula(board.data_bus));
                DRAINED
            }
            Select::SystemVia => {
                self.access(Unit::SystemVia, |board| board.system_via.read(register))
            }
            Select::UserVia => self.access(Unit::UserVia, |board| board.user_via.read(register)),
            Select::FloppyLow | Select::FloppyHigh => self.access(Unit::Floppy, |board| {
                board
                    .floppy
                    .read(floppy_register(select, address))
                    .unwrap_or(board.data_bus)
            }),
            Select::Adc => self.access(Unit::Adc, |board| board.adc.read(register)),
            Select::Tube => self.read_tube(register),
            _ => self.peek_io(select, address, self.data_bus),
        }
    }

    #[inline(always)]
    pub fn write_io(&mut self, select: Select, address: u16, value: u8) {
        let register = address as u8;
        match select {
            Select::OneMegahertzBus => self.access(Unit::UserVia, |board| {
                for device in &mut board.devices {
                    device.write(address, value);
                }
            }),
            Select::Crtc => {
                self.access(Unit::Video, |board| board.video.write_crtc(register, value))
            }
            Select::Acia => self.access(Unit::Serial, |board| {
                board.serial.write_acia(register, value)
            }),
            Select::SerialUla => self.access(Unit::Serial, |board| board.serial.write_ula(value)),
            Select::VideoUla => {
                self.access(Unit::Video, |board| board.video.write_ula(register, value))
            }
            Select::WriteOnlyRomsel | Select::Romsel => self.memory.set_romsel(value),
            Select::AccessControl => self.set_acccon(Acccon::from_bits_retain(value)),
            Select::SystemVia => self.access(Unit::SystemVia, |board| {
                board.system_via.write(register, value);
                board.wire_slow_bus();
            }),
            Select::UserVia => {
                self.access(Unit::UserVia, |board| board.user_via.write(register, value))
            }
            Select::FloppyLow | Select::FloppyHigh => self.access(Unit::Floppy, |board| {
                board.floppy.write(floppy_register(select, address), value)
            }),
            Select::Adc => self.access(Unit::Adc, |board| board.adc.write(register, value)),
            Select::Tube => self.write_tube(register, value),
            Select::HiddenRom | Select::SlowGap | Select::FastGap => {}
        }
    }

    /// The Master has two Tube connectors, and ACCCON chooses between them.
    pub(super) fn tube_is_selected(&self) -> bool {
        let paging = self.memory.paging();
        self.tube.as_ref().is_some_and(|second| {
            let is_internal =
                second.tube() == Tube::Internal65C102 && paging.model == Model::Master;
            is_internal == paging.acccon.contains(Acccon::INTERNAL_TUBE)
        })
    }

    #[inline(never)]
    fn read_tube(&mut self, register: u8) -> u8 {
        match (self.tube_is_selected(), &mut self.tube) {
            (true, Some(second)) => second.host_read(self.now, register),
            _ => self.data_bus,
        }
    }

    #[inline(never)]
    fn write_tube(&mut self, register: u8, value: u8) {
        if let (true, Some(second)) = (self.tube_is_selected(), &mut self.tube) {
            second.host_write(self.now, register, value);
        }
    }

    pub fn set_acccon(&mut self, acccon: Acccon) {
        let changed = self.memory.paging().acccon ^ acccon;
        if changed.contains(Acccon::DISPLAY_SHADOW) {
            self.access(Unit::Video, |board| board.memory.set_acccon(acccon));
        } else {
            self.memory.set_acccon(acccon);
        }
        if changed.contains(Acccon::IRQ) {
            self.wire_interrupts();
        }
    }

    #[inline(always)]
    fn access<T>(&mut self, unit: Unit, access: impl FnOnce(&mut Self) -> T) -> T {
        self.catch_up(unit);
        let result = access(self);
        self.publish(unit);
        result
    }
}

fn floppy_register(select: Select, address: u16) -> u8 {
    let first = if select == Select::FloppyHigh { 4 } else { 0 };
    first | address as u8 & 3
}
