//! Holds symgate's verdicts against what programs do. It generates interfaces with random edits,
//! builds both libraries and a program that uses all of each, and runs that on the new library.

mod batch;
mod calls;
mod classes;
#[path = "../../../tests/support/machines.rs"]
mod machines;
mod sample;
mod setup;
mod shrink;
mod tally;

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use fastrand::Rng;
use rayon::prelude::*;

use crate::workspace;
use batch::{Batch, Outcome};
use machines::{MACHINES, Machine};
use sample::Sample;
use setup::Setup;
use tally::Tally;

/// How many interfaces share two libraries and a program.
const BATCH_SIZE: u64 = 50;

#[derive(Args)]
pub struct Arguments {
    /// The same seed gives the same interfaces
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How many edited interfaces to try on each machine
    #[arg(long, default_value_t = 300)]
    edits: u64,
    /// Only this machine; repeatable
    #[arg(long = "machine", value_name = "NAME", value_parser = machine_named)]
    machines: Vec<&'static Machine>,
    /// How many silent passes to shrink and write as cases, for each machine
    #[arg(long, value_name = "COUNT", default_value_t = 3)]
    silent: usize,
    /// The same for false alarms
    #[arg(long, value_name = "COUNT", default_value_t = 0)]
    false_alarms: usize,
    /// Print each disagreement
    #[arg(long)]
    verbose: bool,
}

impl Arguments {
    /// The short run of `cargo xtask ci`.
    pub fn for_ci() -> Self {
        Self {
            seed: 1,
            edits: 400,
            machines: Vec::new(),
            silent: 1,
            false_alarms: 0,
            verbose: false,
        }
    }
}

fn machine_named(name: &str) -> Result<&'static Machine> {
    let names: Vec<&str> = MACHINES.iter().map(|machine| machine.name).collect();
    Machine::named(name).with_context(|| format!("it is none of {}", names.join(", ")))
}

/// Fails on a silent pass.
pub fn run(arguments: &Arguments) -> Result<()> {
    let mut silent_passes = 0;
    println!("{}", Tally::HEADER);
    for machine in &MACHINES {
        if !arguments.machines.is_empty() && !arguments.machines.contains(&machine) {
            continue;
        }
        let mut has_tools = workspace::has_tool("clang")?;
        for tool in machine.tools() {
            has_tools &= workspace::has_tool(&tool)?;
        }
        if has_tools {
            let tally = run_on(machine, arguments)?;
            println!("{}", tally.row(machine.name));
            silent_passes += tally.count(Outcome::SilentPass);
        }
    }
    ensure!(silent_passes == 0, "symgate passed {silent_passes} breaks in silence");
    Ok(())
}

fn run_on(machine: &'static Machine, arguments: &Arguments) -> Result<Tally> {
    let mut seeds = Rng::with_seed(arguments.seed);
    let mut batches = Vec::new();
    for number in 0..arguments.edits.div_ceil(BATCH_SIZE) {
        let mut rng = seeds.fork();
        let setup = Setup::of_batch(machine, number, &mut rng);
        let count = BATCH_SIZE.min(arguments.edits - number * BATCH_SIZE);
        let samples = (0..count).map(|_| Sample::random(&setup, &mut rng)).collect();
        batches.push(Batch { setup, samples });
    }
    let results: Vec<_> = batches.par_iter().map(Batch::judge).collect::<Result<_>>()?;

    let mut tally = Tally::default();
    for (batch, judgements) in batches.iter().zip(results) {
        for (sample, judgement) in batch.samples.iter().zip(judgements) {
            let outcome = judgement.outcome;
            let (kind, most) = match outcome {
                Outcome::SilentPass => ("silent-pass", arguments.silent),
                Outcome::FalseAlarm => ("false-alarm", arguments.false_alarms),
                Outcome::OnlyWarned => ("only-warned", 0),
                Outcome::Caught | Outcome::Passed => ("", 0),
            };
            let number = tally.total();
            if arguments.verbose && !kind.is_empty() {
                let edits = sample.edits.join(" and ");
                eprintln!("{} {number} {kind}: {edits}: {}", machine.name, judgement.findings);
            }
            if tally.count(outcome) < most {
                let name = format!("{kind}-{}-{}-{number}.txt", machine.name, arguments.seed);
                let path =
                    write_case(&name, &shrink::shrink(&batch.setup, sample, outcome)?, outcome)?;
                eprintln!("wrote {}", path.display());
            }
            tally.add(outcome);
        }
    }
    Ok(tally)
}

fn write_case(name: &str, smallest: &Batch, outcome: Outcome) -> Result<PathBuf> {
    let folder = workspace::target_folder().join("oracle/found");
    fs::create_dir_all(&folder)?;
    fs::write(folder.join(name), smallest.as_case(outcome))?;
    Ok(folder.join(name))
}
