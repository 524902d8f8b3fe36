//! Wall time, CPU time and peak memory of a command.

use std::ffi::OsString;
use std::fs::File;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::Result;
use wait4::Wait4;

/// A command that takes longer is run only once.
const LONG_RUN: Duration = Duration::from_secs(20);
const TIMED_OUT: i32 = 124;

pub type Words = Vec<OsString>;

#[derive(Clone, Copy)]
pub struct Figures {
    pub wall: f64,
    pub cpu: f64,
    pub peak_megabytes: f64,
    pub output_bytes: u64,
}

pub struct Meter {
    pub runs: usize,
    pub timeout: u64,
}

impl Meter {
    /// The medians over several runs; or why there are none.
    pub fn measure(&self, words: &Words) -> Result<Result<Figures, String>> {
        let mut all = Vec::new();
        // One more run than is counted, which warms the page cache.
        for _ in 0..=self.runs {
            match self.once(words)? {
                Ok(figures) if figures.wall > LONG_RUN.as_secs_f64() => return Ok(Ok(figures)),
                Ok(figures) => all.push(figures),
                failure => return Ok(failure),
            }
        }
        let median = |part: fn(&Figures) -> f64| {
            let mut values: Vec<f64> = all[1..].iter().map(part).collect();
            values.sort_by(f64::total_cmp);
            values[values.len() / 2]
        };
        let (wall, cpu, peak_megabytes) =
            (median(|f| f.wall), median(|f| f.cpu), median(|f| f.peak_megabytes));
        Ok(Ok(Figures { wall, cpu, peak_megabytes, ..all[0] }))
    }

    fn once(&self, words: &Words) -> Result<Result<Figures, String>> {
        let output: File = tempfile::tempfile()?;
        let mut command = Command::new("timeout");
        command
            .arg(self.timeout.to_string())
            .args(words)
            .stdout(output.try_clone()?)
            .stderr(Stdio::null());
        let start = Instant::now();
        let usage = command.spawn()?.wait4()?;
        let wall = start.elapsed().as_secs_f64();
        // abidiff's status is a bit mask below 16, whose lowest bit is an error; symgate's is 2.
        let is_abidiff = words[0] == "abidiff";
        Ok(match usage.status.code() {
            Some(TIMED_OUT) => Err(format!("unfinished after {} s", self.timeout)),
            Some(127) => Err("not installed".to_owned()),
            Some(code) if code < 16 && if is_abidiff { code & 1 == 0 } else { code != 2 } => {
                Ok(Figures {
                    wall,
                    cpu: (usage.rusage.utime + usage.rusage.stime).as_secs_f64(),
                    peak_megabytes: usage.rusage.maxrss as f64 / 1e6,
                    output_bytes: output.metadata()?.len(),
                })
            }
            _ => Err(format!("failed ({})", usage.status)),
        })
    }
}
