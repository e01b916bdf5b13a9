//! What stands in for the native engine, where the crate is built without it.

use super::BusKind;
use crate::chips::tube_ula::TubeUla;
use crate::cpu::{Cpu, Kind};
use crate::machine::Machine;
use crate::machine::run::{Reached, Stops};

#[derive(Clone, Default)]
pub struct Native {}

impl Machine {
    pub(super) fn run_native(&mut self, end: u64, stops: &mut Stops) -> Reached {
        let Native {} = self.native;
        self.run_portable(end, stops)
    }
}

#[derive(Clone, Default, PartialEq, Eq)]
pub struct TubeCompiler {}

impl TubeCompiler {
    pub fn set_bus(&mut self, _: BusKind) {}

    pub fn is_wanted(&self) -> bool {
        false
    }

    pub fn note_time(&mut self, _: u64) {}

    pub fn note_write(&mut self, _: u16, _: u8) {}

    pub fn run(&mut self, _: &mut Cpu<Kind>, _: &mut [u8], _: &TubeUla, _: u64) -> u64 {
        0
    }
}
