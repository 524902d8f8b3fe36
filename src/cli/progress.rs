//! A progress bar over many libraries. A log gets a line now and then instead.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::output::eprint_line;

/// Fewer libraries are done before a bar would help.
const FEWEST_LIBRARIES: usize = 8;
const SECONDS_BETWEEN_LINES: u64 = 15;

pub struct Progress {
    bar: ProgressBar,
    /// How many such periods had passed at the last line.
    periods: AtomicU64,
}

impl Default for Progress {
    fn default() -> Self {
        Self { bar: ProgressBar::hidden(), periods: AtomicU64::new(0) }
    }
}

impl Progress {
    pub fn start_opening(&self) {
        self.draw("{spinner} opening the inputs");
        if !self.bar.is_hidden() {
            self.bar.enable_steady_tick(Duration::from_millis(200));
        }
    }

    pub fn start(&self, libraries: usize) {
        if libraries >= FEWEST_LIBRARIES {
            self.bar.set_length(libraries as u64);
            self.draw("comparing {wide_bar} {pos}/{len}");
        }
    }

    pub fn advance(&self) {
        self.bar.inc(1);
        let periods = self.bar.elapsed().as_secs() / SECONDS_BETWEEN_LINES;
        if self.bar.is_hidden()
            && let Some(libraries) = self.bar.length()
            && self.periods.fetch_max(periods, Ordering::Relaxed) < periods
        {
            eprint_line(&format!("compared {} of {libraries}", self.bar.position()));
        }
    }

    pub fn finish(&self) {
        self.bar.disable_steady_tick();
        self.bar.finish_and_clear();
        self.bar.set_draw_target(ProgressDrawTarget::hidden());
    }

    fn draw(&self, template: &str) {
        if let Ok(style) = ProgressStyle::with_template(template) {
            self.bar.set_style(style);
        }
        self.bar.reset();
        self.bar.set_draw_target(ProgressDrawTarget::stderr());
    }
}
