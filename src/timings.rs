//! Wall time per phase, for `--timings`.

use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

static PHASES: OnceLock<Mutex<Vec<Phase>>> = OnceLock::new();

#[derive(Clone)]
pub struct Phase {
    pub name: &'static str,
    pub runs: usize,
    /// Summed over runs, which may overlap on different threads.
    pub time: Duration,
}

pub fn enable() {
    PHASES.get_or_init(Mutex::default);
}

pub fn time<T>(name: &'static str, work: impl FnOnce() -> T) -> T {
    let Some(phases) = PHASES.get() else { return work() };
    let start = Instant::now();
    let result = work();
    let time = start.elapsed();
    let mut phases = phases.lock().unwrap_or_else(PoisonError::into_inner);
    match phases.iter_mut().find(|phase| phase.name == name) {
        Some(phase) => {
            phase.runs += 1;
            phase.time += time;
        }
        None => phases.push(Phase { name, runs: 1, time }),
    }
    result
}

pub fn phases() -> Vec<Phase> {
    PHASES.get().and_then(|phases| phases.lock().ok()).map(|p| p.clone()).unwrap_or_default()
}
