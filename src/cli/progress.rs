//! A progress bar over many libraries. It is drawn only on a terminal.

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// Fewer libraries are done before a bar would help.
const FEWEST_LIBRARIES: usize = 8;

pub struct Progress(ProgressBar);

impl Default for Progress {
    fn default() -> Self {
        Self(ProgressBar::hidden())
    }
}

impl Progress {
    pub fn start(&self, libraries: usize) {
        if libraries < FEWEST_LIBRARIES {
            return;
        }
        if let Ok(style) =
            ProgressStyle::with_template("comparing {wide_bar} {pos}/{len} libraries")
        {
            self.0.set_style(style);
        }
        self.0.reset();
        self.0.set_length(libraries as u64);
        self.0.set_draw_target(ProgressDrawTarget::stderr());
    }

    pub fn advance(&self) {
        self.0.inc(1);
    }

    pub fn finish(&self) {
        self.0.finish_and_clear();
        self.0.set_draw_target(ProgressDrawTarget::hidden());
    }
}
