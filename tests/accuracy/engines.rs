//! The three engines agree on every disc and tape that the media folder has, and on the suites.

use std::env;
use std::path::Path;
use std::sync::{Arc, mpsc};

use bbc_micro::media::Known;
use bbc_micro::suite::{Case, Manifest, Options, Outcome};
use bbc_micro::workbench::FileSystem;
use bbc_micro::{BusKind, Machine, Model, Seconds, Tape};
use libtest_mimic::{Completion, Failed, Trial};

use crate::common::{ACORN, MASTER, assert_same, media, test};
use crate::manifests::LONG;

const DISCS: [&str; 4] = [".ssd", ".dsd", ".adl", ".hfe"];
const TAPES: [&str; 2] = [".uef", ".csw"];
const SECONDS: usize = 20;
/// In cycles. The reference engine would take minutes over a longer case.
const LONGEST_FOR_REFERENCE: u64 = 200_000_000;

/// All but `cpus`, which tests bare CPUs, and those have one engine.
const SUITES: [&str; 7] = [
    "hardware", "public", "master", "tube", "discs", "programs", "demos",
];

pub fn tests() -> Vec<Trial> {
    programs().into_iter().chain(suites()).collect()
}

fn suites() -> Vec<Trial> {
    let mut tests = Vec::new();
    for suite in SUITES {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("suites/{suite}.toml"));
        let cases = Manifest::open(path).unwrap().cases().to_vec();
        tests.extend(cases.into_iter().map(|case| {
            let title = format!("engines::{suite}::{}", case.name());
            Trial::ignorable_test(title, move || agree_on_case(&case))
        }));
    }
    tests
}

/// Each engine must pass at the same cycle, and leave a machine that looks and sounds the same.
fn agree_on_case(case: &Case) -> Result<Completion, Failed> {
    if env::var_os("BEEB_COMPARE_SUITES").is_none() {
        return Ok(Completion::ignored_with(
            "very long: set BEEB_COMPARE_SUITES=1",
        ));
    }
    let is_required = env::var("BEEB_REQUIRE_MEDIA").is_ok_and(|value| value == "1");
    let mut ends: Vec<(u64, Machine)> = Vec::new();
    for bus in [BusKind::Native, BusKind::Portable, BusKind::Reference] {
        if bus == BusKind::Reference && ends[0].0 > LONGEST_FOR_REFERENCE {
            break;
        }
        let (sender, machines) = mpsc::channel();
        let mut options = Options::new(FileSystem::new().with_media(media()));
        options.bus = bus;
        options.on_pass = Some(Arc::new(move |beeb| sender.send(beeb.clone()).unwrap()));
        let (cycles, mut beeb) = match (case.run_with(&options)?, machines.try_recv()) {
            (Outcome::Passed { cycles, .. }, Ok(beeb)) => (cycles, beeb),
            (Outcome::Passed { .. }, _) => return Ok(Completion::ignored_with("a bare CPU")),
            (Outcome::Skipped(reason), _) if is_required => return Err(reason.into()),
            (Outcome::Skipped(reason), _) => return Ok(Completion::ignored_with(reason)),
            (other, _) => return Err(format!("{bus:?}: {other:?}").into()),
        };
        assert_eq!(beeb.bus(), bus);
        beeb.set_drawing(true);
        beeb.set_sample_rate(Some(22_050));
        _ = beeb.run_for(Seconds(0.1));
        ends.push((cycles, beeb));
    }
    let (expected, plainest) = ends.pop().unwrap();
    for (cycles, mut beeb) in ends {
        assert_eq!(cycles, expected);
        assert_same(&mut beeb, &mut plainest.clone());
    }
    Ok(Completion::Completed)
}

fn programs() -> Vec<Trial> {
    let is_program = |name: &&str| DISCS.iter().chain(&TAPES).any(|end| name.ends_with(end));
    let names = Known::all().map(|known| known.name).filter(is_program);
    let mut tests = Vec::new();
    for name in names {
        for (model, roms) in [(Model::B, ACORN), (Model::Master, MASTER)] {
            let title = format!("engines::{name}/{model:?}");
            let ignored = |reason: String| {
                Trial::ignorable_test(&title, move || Ok(Completion::ignored_with(reason)))
            };
            // No disc is required, as the list has demos that no other test needs.
            tests.push(if !media().path(name).exists() {
                ignored(format!("needs {name}"))
            } else if cfg!(debug_assertions) {
                ignored(LONG.into())
            } else {
                test(&title, roms, move || agree_on(model, name))
            });
        }
    }
    tests
}

fn agree_on(model: Model, name: &str) {
    let mut start = media().model(model).unwrap().build();
    if TAPES.iter().any(|end| name.ends_with(end)) {
        start.insert_tape(Tape::open(media().path(name)).unwrap());
        start.type_text("*TAPE\nCHAIN\"\"\n").unwrap();
    } else {
        start.insert_disc(0, media().disc(name).unwrap());
        start.shift_break();
    }
    start.set_sample_rate(Some(22_050));
    let [mut reference, mut others @ ..] = [BusKind::Reference, BusKind::Portable, BusKind::Native]
        .map(|bus| {
            let mut beeb = start.clone();
            beeb.set_bus(bus);
            beeb
        });
    for second in 0..SECONDS {
        let is_drawn = second % 4 == 3;
        reference.set_drawing(is_drawn);
        // A program for the other model may jam, and must then jam alike.
        let expected = reference.run_for(Seconds(1.0));
        for beeb in &mut others {
            beeb.set_drawing(is_drawn);
            assert_eq!(beeb.run_for(Seconds(1.0)), expected);
            // A clone gives up its samples, and leaves them for the next.
            assert_same(beeb, &mut reference.clone());
        }
        reference.take_samples();
    }
}
