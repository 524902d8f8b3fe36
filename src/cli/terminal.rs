//! Shows the user what the gate reports on its way.

use super::output::eprint_labelled;
#[cfg(feature = "cli")]
use super::progress::Progress;
use crate::gate::Observer;

#[derive(Default)]
pub struct Terminal {
    #[cfg(feature = "cli")]
    pub progress: Progress,
}

impl Observer for Terminal {
    fn warning(&self, text: &str) {
        eprint_labelled("warning", text);
    }

    #[cfg(feature = "cli")]
    fn comparison_started(&self, libraries: usize) {
        self.progress.start(libraries);
    }

    #[cfg(feature = "cli")]
    fn library_compared(&self) {
        self.progress.advance();
    }

    #[cfg(feature = "cli")]
    fn comparison_finished(&self) {
        self.progress.finish();
    }
}
