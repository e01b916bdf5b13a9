//! The portable and native engines against the reference engine, which is the definition.

use bbc_micro::disc::Format;
use bbc_micro::{
    BusCycle, Cycles, Disc, Key, Machine, Model, Observer, Registers, Rom, Step, Stops, Trap,
};
use libtest_mimic::Trial;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::common::NOTHING;
use crate::engines::{ENGINES, rounds, run_and_compare};
use crate::random::{noise, program};

pub fn tests() -> Vec<Trial> {
    #[cfg(feature = "snapshot")]
    let snapshot_tests =
        tests![NOTHING => a_masters_snapshot_goes_on_the_same_on_each_from_any_cycle];
    #[cfg(not(feature = "snapshot"))]
    let snapshot_tests = [];
    tests![NOTHING =>
        they_agree_on_programs_that_poke_io_and_a_steady_screen,
        they_agree_on_programs_that_retime_the_picture,
        they_agree_on_programs_that_page_a_masters_memory,
        they_agree_on_noise_run_from_anywhere,
        an_observer_sees_the_same_on_both,
        they_reach_the_same_stops,
    ]
    .into_iter()
    .chain(snapshot_tests)
    .collect()
}

fn check<S: Strategy>(cases: u32, strategy: S, test: impl Fn(S::Value)) {
    let config = Config {
        cases: cases * rounds(),
        rng_seed: RngSeed::Fixed(1985),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    };
    let test = |value| {
        test(value);
        Ok(())
    };
    TestRunner::new(config).run(&strategy, test).unwrap();
}

fn on_each_engine(model: Model, os: &[u8], seed: u64) -> [Machine; 3] {
    ENGINES.map(|bus| {
        let os = Rom::from_os_bytes(os).unwrap();
        let mut beeb = Machine::builder()
            .model(model)
            .rom(1, os.clone())
            .os(os)
            .sideways_ram(0)
            .sideways_ram(2)
            .bus(bus)
            .build();
        beeb.poke(0, &noise(seed, 0xC000));
        beeb.insert_disc(0, Disc::blank(Format::Ssd));
        beeb.set_drawing(!seed.is_multiple_of(4));
        beeb.set_sample_rate(Some(44_100));
        if seed.is_multiple_of(3) {
            beeb.connect_printer();
            beeb.send_rs423(&noise(seed, 100));
        }
        beeb
    })
}

/// Compares after each stretch, and presses or releases a key between them.
fn compare(mut machines: [Machine; 3], stretches: &[u64]) {
    for &cycles in stretches {
        run_and_compare(&mut machines, cycles);
        for beeb in &mut machines {
            match cycles % 3 {
                0 => beeb.key_down(Key::S),
                _ => beeb.key_up(Key::S),
            }
        }
    }
}

fn programs_agree(model: Model, restless: u32) {
    let stretches = vec(prop_oneof![1..200_u64, 40_000..120_000_u64], 6);
    let cases = (program(model, restless), any::<u64>(), stretches);
    check(48, cases, |(os, seed, stretches)| {
        compare(on_each_engine(model, &os, seed), &stretches);
    });
}

fn they_agree_on_programs_that_poke_io_and_a_steady_screen() {
    programs_agree(Model::B, 0);
}

fn they_agree_on_programs_that_retime_the_picture() {
    programs_agree(Model::B, 4);
}

fn they_agree_on_programs_that_page_a_masters_memory() {
    programs_agree(Model::Master, 1);
}

#[cfg(feature = "snapshot")]
fn a_masters_snapshot_goes_on_the_same_on_each_from_any_cycle() {
    use bbc_micro::snapshot::Snapshot;

    let cases = (program(Model::Master, 1), any::<u64>(), 0..60_000_u64);
    check(32, cases, |(os, seed, cycles)| {
        let mut machines = on_each_engine(Model::Master, &os, seed);
        let [copies @ .., original] = &mut machines;
        original.run_for(Cycles(cycles)).unwrap();
        original.take_samples();
        let file = original.snapshot().unwrap().to_bytes().unwrap();
        for copy in copies {
            copy.restore(&Snapshot::from_bytes(&file).unwrap()).unwrap();
        }
        compare(machines, &[100, 50_000]);
    });
}

fn they_agree_on_noise_run_from_anywhere() {
    let start = prop_oneof![any::<u16>(), 0xFBF0..0xFC00_u16, 0xFE00..=0xFFFF_u16];
    let cases = (prop::sample::select(Model::ALL), any::<u64>(), start);
    check(300, cases, |(model, seed, pc)| {
        let mut machines = on_each_engine(model, &noise(!seed, 0x4000), seed);
        for beeb in &mut machines {
            beeb.set_registers(Registers {
                pc,
                ..Registers::default()
            });
        }
        compare(machines, &[30, 10_000]);
    });
}

#[derive(Default, PartialEq)]
struct Log(Vec<Step>, Vec<BusCycle>);

impl Observer for Log {
    fn before_step(&mut self, step: Step) {
        self.0.push(step);
    }

    fn bus_cycle(&mut self, cycle: BusCycle) {
        self.1.push(cycle);
    }

    fn should_stop(&mut self, _: Step) -> bool {
        self.0.len() == 10_000
    }
}

fn an_observer_sees_the_same_on_both() {
    check(24, (program(Model::B, 2), any::<u64>()), |(os, seed)| {
        let [fast, _, reference] = on_each_engine(Model::B, &os, seed).map(|mut beeb| {
            let mut log = Log::default();
            beeb.run_observed(&mut log, Cycles(200_000)).unwrap();
            log
        });
        assert!(fast == reference);
    });
}

fn they_reach_the_same_stops() {
    let armed = prop_oneof![0..0x200_u16, 0xC000..0xC200_u16, any::<u16>()];
    let traps = vec((armed, any::<u8>()), 0..40);
    let os = prop_oneof![
        program(Model::B, 0),
        any::<u64>().prop_map(|it| noise(it, 0x4000))
    ];
    check(64, (os, any::<u64>(), traps), |(os, seed, traps)| {
        let [portable, native, reference] = on_each_engine(Model::B, &os, seed).map(|mut beeb| {
            let mut stops = Stops::at_cycle(30_000);
            for &(address, bits) in &traps {
                stops.arm(address, Trap::from_bits_truncate(bits));
            }
            let stop = |count: u64| {
                if count.is_multiple_of(8) {
                    stops.steps = Some(count * 3);
                    stops.await_return(&beeb);
                }
                let reached = beeb.run(&mut stops);
                stops.steps.take_if(|steps| *steps == 0);
                let culprit = (stops.last_step(), stops.accesses().to_vec());
                (reached, beeb.next_step(), culprit, stops.steps)
            };
            Vec::from_iter((0..100).map(stop))
        });
        assert_eq!(portable, reference);
        assert_eq!(native, reference);
    });
}
