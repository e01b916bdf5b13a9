//! From a case's plan to its outcome: making the machine, loading it, and trying it.

mod bases;
mod fittings;
mod log;
mod steps;
mod table;

pub use bases::Bases;

use super::bench::{Bare, Beeb, Bench, InterruptPort, Pace};
use super::error::{Obstacle, OnLine};
use super::files_used::FilesUsed;
use super::inputs::{Image, Inputs};
use super::manifest::plan::{self, Program};
use super::outcome::{Failure, Outcome};
use super::verdict::{Ending, Output, State, Trial, Verdict};
use super::watch::Watch;
use crate::inspect::Location;
use crate::machine::Machine;

/// What the cases of a manifest have in common.
#[derive(Debug)]
pub struct Shared {
    pub bases: Bases,
    pub files: FilesUsed,
}

pub fn case(program: &Program, inputs: &mut Inputs, shared: &Shared) -> Result<Outcome, Obstacle> {
    let symbols = inputs.symbols.clone();
    let (outcome, mut bench) = match run(program, inputs, shared, Pace::Stepped, true)? {
        Ok(passed) => passed,
        Err(failure) => return Ok(Outcome::Failed(failure)),
    };
    if let Some((inspect, beeb)) = inputs.options().on_pass.as_ref().zip(bench.beeb()) {
        inspect(&beeb.machine);
    }
    if program.also_ticked {
        inputs.symbols = symbols;
        if let Err(mut failure) = run(program, inputs, shared, Pace::Ticked, true)? {
            failure.reason.insert_str(0, "when ticked, ");
            return Ok(Outcome::Failed(failure));
        }
    }
    Ok(outcome)
}

/// A pass, with the machine that it left, or a failure.
type Tried<T> = Result<Result<T, Box<Failure>>, Obstacle>;

/// Unless it `is_whole` test, the machine is left where the conditions were met.
fn run(
    program: &Program,
    inputs: &mut Inputs,
    shared: &Shared,
    pace: Pace,
    is_whole: bool,
) -> Tried<(Outcome, Box<dyn Bench>)> {
    let (mut bench, start) = match &program.beeb {
        None => load_bare(program, inputs, pace)?,
        Some(plan) => {
            let beeb = match plan.base {
                None if plan.snapshot.is_some() => Beeb::resumed(fittings::machine(plan, inputs)?),
                None => Beeb::new(fittings::machine(plan, inputs)?),
                Some(index) => match shared.bases.start(index, inputs, shared)? {
                    Ok(beeb) => beeb,
                    Err(failure) => return Ok(Err(failure)),
                },
            };
            load_beeb(beeb, plan, program, inputs)?
        }
    };
    let mut watch = Watch::new(program, inputs)?;
    if let Some(beeb) = bench.beeb() {
        watch.notice_restarts(beeb.reset_entry());
    }
    let state = State::resolve(&program.pass, inputs)?;
    let output = Output::resolve(&program.pass, inputs)?;
    let registers = inputs.registers(&program.registers)?;
    let budget = program.budget.unwrap_or(Machine::DEFAULT_BUDGET).0;

    if let (None, Some(start)) = (&program.table, start) {
        bench.start(start, &registers, &mut watch);
    }
    let steps = steps::run(program, &mut *bench, inputs, shared)?;
    let mut trial = Trial {
        bench,
        watch,
        inputs,
        pass: &program.pass,
        output: &output,
        budget,
        accepted: None,
        has_left_program_running: false,
    };
    let outcome = match (program.table.as_ref().zip(start), &program.log) {
        (Some((table, start)), _) => {
            table::run(table, &trial, &state, (start, &registers))?.map(Outcome::passed)
        }
        (None, Some(file)) => match log::follow(&log::read(file, trial.inputs)?, &mut trial) {
            Ok(()) => Ok(Outcome::passed(trial.bench.cycles())),
            Err(reason) => Err(Box::new(trial.explain(reason))),
        },
        (None, None) => judge(&mut trial, &state, steps, is_whole)?,
    };
    trial.add_coverage();
    Ok(outcome.map(|outcome| (outcome, trial.bench)))
}

fn judge(
    trial: &mut Trial,
    state: &State,
    steps: Option<steps::Done>,
    is_whole: bool,
) -> Tried<Outcome> {
    let mut decide = || {
        trial.begin()?;
        if let Some(steps) = &steps {
            // A crash on the way explains more than the step that it spoilt.
            trial.follow_steps(steps.cycles, &steps.calls)?;
            steps.problem.clone().map_or(Ok(()), Err)?;
            (steps.awaited.iter()).try_for_each(|phrase| trial.confirm_text(phrase))?;
        }
        let Verdict { cycles, remark } = trial.decide(state, steps.is_some())?;
        if is_whole {
            trial.watch_afterwards()?;
        }
        let remark = trial.conclude(remark)?;
        Ok(Outcome::Passed { cycles, remark })
    };
    match decide() {
        Ok(outcome) => Ok(Ok(outcome)),
        Err(Ending::Interrupted) => Err(Obstacle::Interrupted),
        Err(Ending::Failed(reason)) => Ok(Err(Box::new(Failure {
            answers: steps.map(|steps| steps.answers).unwrap_or_default(),
            ..trial.explain(reason)
        }))),
    }
}

/// A machine with the program in it, and where that starts.
type Loaded = (Box<dyn Bench>, Option<Location>);

fn load_bare(program: &Program, inputs: &mut Inputs, pace: Pace) -> Result<Loaded, Obstacle> {
    inputs.cpu = program.cpu;
    let image = inputs.load(program)?;
    let start = program
        .start
        .as_ref()
        .map(|start| inputs.locate_on_host(start));
    let has_vector = image
        .parts
        .iter()
        .any(|part| part.covers(Bare::RESET_VECTOR));
    let start = start.transpose()?.or(image.entry.filter(|_| !has_vector));
    let port = program
        .interrupt_port
        .as_ref()
        .map(|port| inputs.locate(port));
    // A program that ends elsewhere, or that starts as a ROM does, keeps its stack to itself.
    let is_called = program.pass.returns || !program.pass.names_the_end() && !has_vector;

    let mut bare = Bare::new(
        program.cpu,
        pace,
        is_called && program.log.is_none(),
        InterruptPort::new(
            port.transpose()?.map(Location::address),
            program.interrupt_delay,
        ),
    );
    load(&mut bare, &image)?;
    let vector = [0, 1].map(|offset| bare.peek((Bare::RESET_VECTOR + offset).into()));
    let start = start.unwrap_or(u16::from_le_bytes(vector).into());
    Ok((Box::new(bare), Some(start)))
}

fn load_beeb(
    mut beeb: Beeb,
    plan: &plan::Beeb,
    program: &Program,
    inputs: &mut Inputs,
) -> Result<Loaded, Obstacle> {
    let fitted = (0..16).filter(|&slot| beeb.machine.bank(slot).is_some());
    inputs.cpu = beeb.machine.cpu_kind();
    inputs.banks = fitted.map(|slot| 1 << slot).sum();
    let image = inputs.load(program)?;
    let start = program
        .start
        .as_ref()
        .map(|start| inputs.locate_on_host(start));
    let start = start.transpose()?.or(image.entry);

    fittings::insert_discs(&mut beeb.machine, plan, inputs)?;
    if plan.boot {
        beeb.machine.shift_break();
    }
    beeb.restart_clock();
    let is_starting = plan.boot || plan.base.is_none() && plan.snapshot.is_none();
    if is_starting && (start.is_some() || !image.parts.is_empty()) {
        beeb.let_os_start();
        beeb.restart_clock();
    }
    load(&mut beeb, &image)?;
    if let Some(typed) = &plan.typed {
        let text = inputs.fill(typed);
        beeb.machine.start_typing(&text).on_line(typed.line)?;
    }
    Ok((Box::new(beeb), start))
}

fn load(bench: &mut dyn Bench, image: &Image) -> Result<(), Obstacle> {
    for part in &image.parts {
        bench.load(part).on_line(part.line)?;
    }
    Ok(())
}
