//! What the fast engines might get wrong: code that is rewritten, paged or stopped in, and loops that
//! wait. `BEEB_ENGINE_ROUNDS=N` tries N times as many random programs.

mod compiled;
mod soup;
mod waiting;

use bbc_micro::{BusKind, Cycles, Machine};
use libtest_mimic::Trial;

use crate::common::assert_same;

/// The last is the definition.
pub const ENGINES: [BusKind; 3] = [BusKind::Portable, BusKind::Native, BusKind::Reference];

pub fn tests() -> Vec<Trial> {
    let groups = [compiled::tests(), waiting::tests()];
    groups.into_iter().flatten().collect()
}

/// How many times as many random programs to try as usual.
pub fn rounds() -> u32 {
    std::env::var("BEEB_ENGINE_ROUNDS").map_or(1, |it| it.parse().unwrap())
}

fn on_each_engine(start: &Machine) -> [Machine; 3] {
    ENGINES.map(|bus| {
        let mut beeb = start.clone();
        beeb.set_bus(bus);
        beeb
    })
}

#[track_caller]
pub fn run_and_compare(machines: &mut [Machine], cycles: u64) {
    let (definition, others) = machines.split_last_mut().unwrap();
    let expected = definition.run_for(Cycles(cycles));
    for beeb in others {
        assert_eq!(beeb.run_for(Cycles(cycles)), expected, "{:?}", beeb.bus());
        // A clone gives up its samples, and leaves them for the next.
        assert_same(beeb, &mut definition.clone());
    }
    definition.take_samples();
}
