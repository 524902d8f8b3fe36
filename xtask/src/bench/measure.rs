//! Wall time, CPU time and peak memory of a command.

use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::Result;
use wait4::Wait4;

/// A command that takes longer is run only once.
const LONG_RUN_SECONDS: f64 = 20.0;

// The exit statuses of timeout(1).
const TIMED_OUT: i32 = 124;
const NOT_FOUND: i32 = 127;

pub struct Meter {
    /// How many runs each median is taken over.
    pub runs: usize,
    /// Seconds after which a run is stopped.
    pub timeout: u64,
}

pub enum Measurement {
    Done(Figures),
    /// Why there are no figures, in words for the table.
    Failed(String),
}

#[derive(Clone, Copy)]
pub struct Figures {
    pub wall_seconds: f64,
    pub cpu_seconds: f64,
    pub peak_megabytes: f64,
    pub output_bytes: u64,
}

impl Meter {
    /// The medians over several runs of the command's program and arguments.
    pub fn measure(&self, command: &Command) -> Result<Measurement> {
        let mut runs = Vec::new();
        // One more run than is counted, which warms the page cache.
        for _ in 0..=self.runs {
            match self.run_once(command)? {
                Measurement::Done(run) if run.wall_seconds <= LONG_RUN_SECONDS => runs.push(run),
                long_or_failed => return Ok(long_or_failed),
            }
        }
        let counted = &runs[1..];
        Ok(Measurement::Done(Figures {
            wall_seconds: median(counted.iter().map(|run| run.wall_seconds)),
            cpu_seconds: median(counted.iter().map(|run| run.cpu_seconds)),
            peak_megabytes: median(counted.iter().map(|run| run.peak_megabytes)),
            output_bytes: runs[0].output_bytes,
        }))
    }

    fn run_once(&self, command: &Command) -> Result<Measurement> {
        let output = tempfile::tempfile()?;
        let mut limited = Command::new("timeout");
        limited.arg(self.timeout.to_string()).arg(command.get_program()).args(command.get_args());
        limited.stdout(output.try_clone()?).stderr(Stdio::null());

        let start = Instant::now();
        let usage = limited.spawn()?.wait4()?;
        let wall_seconds = start.elapsed().as_secs_f64();

        Ok(match usage.status.code() {
            Some(TIMED_OUT) => Measurement::Failed(format!("unfinished after {} s", self.timeout)),
            Some(NOT_FOUND) => Measurement::Failed("not installed".to_owned()),
            Some(status) if is_verdict(command, status) => Measurement::Done(Figures {
                wall_seconds,
                cpu_seconds: (usage.rusage.utime + usage.rusage.stime).as_secs_f64(),
                peak_megabytes: usage.rusage.maxrss as f64 / 1e6,
                output_bytes: output.metadata()?.len(),
            }),
            _ => Measurement::Failed(format!("failed ({})", usage.status)),
        })
    }
}

/// Whether an exit status says that the work was done, whatever it found.
fn is_verdict(command: &Command, status: i32) -> bool {
    // abidiff's status is a bit mask below 16, whose lowest bit is an error. abicheck's verdicts
    // are even too. symgate's error is 2.
    let is_peer = command.get_program() == "abidiff" || command.get_program() == "abicheck";
    let is_error = if is_peer { status & 1 != 0 } else { status == 2 };
    status < 16 && !is_error
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
