//! Emulated MHz for each second of CPU time, beside beebjit's.

use bbc_micro::revs::{self, Track};
use bbc_micro::{BusKind, CYCLES_PER_SECOND, Cycles, SecondProcessor, Seconds, Tube};

use crate::beebjit::{Beebjit, Tier};
use crate::meter::{best, own_seconds};
use crate::workloads::drive::Drive;
use crate::workloads::{LOOPS, TUNED, UNTUNED, Workload, media};

/// Four runs of clocksp.
const LENGTH: u64 = 96 * CYCLES_PER_SECOND;
/// For what is slow: drawing, and living on the chips.
const SHORT: u64 = LENGTH / 4;

#[derive(Clone, Copy)]
enum Runner {
    Ours(BusKind),
    WithoutSkipping,
    Drawing(BusKind),
    Beebjit(Tier),
}

const NATIVE: Runner = Runner::Ours(BusKind::Fast);
const PORTABLE: Runner = Runner::Ours(BusKind::Portable);
const JIT: Runner = Runner::Beebjit(Tier::Jit);
const INTERPRETER: Runner = Runner::Beebjit(Tier::Interpreter);

/// A heading, who runs, and the column that it is compared with.
type Column = (&'static str, Runner, Option<usize>);

pub fn report_speed(beebjit: Option<&Beebjit>) {
    let columns = [
        ("beebjit's JIT", JIT, None),
        ("Native", NATIVE, Some(0)),
        ("Native, no skipping", Runner::WithoutSkipping, Some(0)),
        ("beebjit's interpreter", INTERPRETER, None),
        ("Portable", PORTABLE, Some(3)),
    ];
    table("Nothing drawn: tuned", &TUNED, columns, LENGTH, beebjit);
    table(
        "Nothing drawn: not tuned",
        &UNTUNED,
        columns,
        LENGTH,
        beebjit,
    );
    drive();
    second_processor();
}

pub fn report_drawn(beebjit: Option<&Beebjit>) {
    let columns = [
        (
            "beebjit's interpreter",
            Runner::Beebjit(Tier::Drawing),
            None,
        ),
        ("Native", Runner::Drawing(BusKind::Fast), Some(0)),
        ("Portable", Runner::Drawing(BusKind::Portable), Some(0)),
    ];
    let all = [TUNED, UNTUNED].concat();
    table("Every frame drawn", &all, columns, SHORT, beebjit);
}

pub fn report_loops(beebjit: Option<&Beebjit>) {
    let columns = [
        ("beebjit's interpreter", INTERPRETER, None),
        ("Native", NATIVE, Some(0)),
        ("Portable", PORTABLE, Some(0)),
    ];
    table("Loops", &LOOPS, columns, SHORT, beebjit);
}

fn table<const N: usize>(
    title: &str,
    workloads: &[&Workload],
    columns: [Column; N],
    cycles: u64,
    beebjit: Option<&Beebjit>,
) {
    let row = |name: &str, speeds: [f64; N]| {
        let cells = columns.iter().zip(speeds).map(|(column, speed)| {
            match column.2.map(|other| speed / speeds[other]) {
                _ if !speed.is_normal() => String::new(),
                Some(ratio) if ratio.is_normal() => format!("{speed:.0} ({ratio:.2}x)"),
                _ => format!("{speed:.0}"),
            }
        });
        println!("| {name} | {} |", Vec::from_iter(cells).join(" | "));
    };
    println!("\n| {title} | {} |", columns.map(|it| it.0).join(" | "));
    println!("|---|{}", "--:|".repeat(N));
    let mut means = [1.0; N];
    for workload in workloads {
        let speeds = measure(workload, columns.map(|it| it.1), cycles, beebjit);
        row(workload.name, speeds);
        for (mean, speed) in means.iter_mut().zip(speeds) {
            *mean *= speed.powf(1.0 / workloads.len() as f64);
        }
    }
    row("Geometric mean", means);
}

fn measure<const N: usize>(
    workload: &Workload,
    runners: [Runner; N],
    cycles: u64,
    beebjit: Option<&Beebjit>,
) -> [f64; N] {
    let witness = workload.machine().peek_range(workload.witness.clone());
    let ours = |bus, drawing, skips| {
        let mut beeb = workload.machine_with(bus, drawing);
        beeb.set_idle_skipping(skips);
        own_seconds(|| _ = beeb.run_for(Cycles(cycles)).unwrap())
    };
    let theirs =
        |tier, cycles| beebjit.map_or(0.0, |it| it.seconds(tier, workload, &witness, cycles));

    // beebjit's time is the difference between two runs, one of which only sets the scene.
    let mut setting = [f64::INFINITY; N];
    let times: [f64; N] = best(|| {
        std::array::from_fn(|column| match runners[column] {
            Runner::Ours(bus) => ours(bus, false, true),
            Runner::WithoutSkipping => ours(BusKind::Fast, false, false),
            Runner::Drawing(bus) => ours(bus, true, true),
            Runner::Beebjit(tier) => {
                setting[column] = setting[column].min(theirs(tier, 0));
                theirs(tier, cycles)
            }
        })
    });
    let setting = setting.map(|seconds| if seconds.is_finite() { seconds } else { 0.0 });
    std::array::from_fn(|column| megahertz(cycles, times[column] - setting[column]))
}

/// The recorded drive pokes memory on given game frames, so it is ours alone.
fn drive() {
    let drive = Drive::recorded();
    let mut cycles = 0;
    let times = best(|| {
        [BusKind::Fast, BusKind::Portable].map(|bus| {
            let mut beeb = revs::boot(&media(), Track::Silverstone).unwrap();
            beeb.set_bus(bus);
            let start = beeb.cycles();
            let seconds = own_seconds(|| {
                (1..=drive.tables.len()).for_each(|frame| drive.leave_frame(frame, &mut beeb));
            });
            cycles = beeb.cycles() - start;
            seconds
        })
    });
    let [native, portable] = times.map(|seconds| megahertz(cycles, seconds));
    println!("\nRevs, the recorded drive: native {native:.0}, portable {portable:.0}");
}

/// beebjit has none. The cycles are the host's.
fn second_processor() {
    let tube = Tube::External6502;
    let rom = media().read(tube.rom_name()).unwrap();
    let times = best(|| {
        [BusKind::Fast, BusKind::Portable].map(|bus| {
            let builder = media().model_b().unwrap().bus(bus);
            let second = SecondProcessor::new(tube, &rom).unwrap();
            let mut beeb = builder.second_processor(second).build();
            beeb.insert_disc(0, media().disc("clocksp.ssd").unwrap());
            beeb.type_text("CHAIN\"CLOCKSP\"\n").unwrap();
            beeb.run_for(Seconds(4.0)).unwrap();
            own_seconds(|| _ = beeb.run_for(Cycles(SHORT / 2)).unwrap())
        })
    });
    let [native, portable] = times.map(|seconds| megahertz(SHORT / 2, seconds));
    println!("clocksp on a second processor: native {native:.0}, portable {portable:.0}");
}

fn megahertz(cycles: u64, seconds: f64) -> f64 {
    cycles as f64 / seconds / 1e6
}
