//! Wall time per phase, for `--timings`.

use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

/// Unset until `enable` is called, so that a run that is not timed takes no lock.
static PHASES: OnceLock<Mutex<Vec<Phase>>> = OnceLock::new();

/// All work that was timed under one name.
#[derive(Clone)]
pub struct Phase {
    pub name: &'static str,
    pub runs: usize,
    /// Summed over runs, which may overlap on different threads.
    pub time: Duration,
}

/// Starts recording, for the rest of the process.
pub fn enable() {
    PHASES.get_or_init(Mutex::default);
}

/// Does the work, and adds its time to the phase of this name.
pub fn time<T>(name: &'static str, work: impl FnOnce() -> T) -> T {
    let Some(phases) = PHASES.get() else {
        return work();
    };
    let start = Instant::now();
    let result = work();
    record(phases, name, start.elapsed());
    result
}

fn record(phases: &Mutex<Vec<Phase>>, name: &'static str, time: Duration) {
    let mut phases = phases.lock().unwrap_or_else(PoisonError::into_inner);
    match phases.iter_mut().find(|phase| phase.name == name) {
        Some(phase) => {
            phase.runs += 1;
            phase.time += time;
        }
        None => phases.push(Phase { name, runs: 1, time }),
    }
}

/// The phases so far, in the order in which they first ended.
pub fn phases() -> Vec<Phase> {
    match PHASES.get() {
        Some(phases) => phases.lock().unwrap_or_else(PoisonError::into_inner).clone(),
        None => Vec::new(),
    }
}
