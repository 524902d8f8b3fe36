//! `symgate merge`

use std::path::PathBuf;

use clap::Args;

use crate::cli::output::{eprint_labelled, eprint_line};
use crate::cli::terminal::Terminal;
use crate::error::Result;
use crate::finding::Verdict;
use crate::gate::merge::{self, MergePlan};
use crate::report::notes;

#[derive(Args)]
pub struct Arguments {
    /// The baseline that both sides began with
    base: PathBuf,
    /// Our side, which the result replaces
    ours: PathBuf,
    /// Their side
    theirs: PathBuf,
}

pub fn run(Arguments { base, ours, theirs }: &Arguments) -> Result<u8> {
    match merge::plan(base, ours, theirs, &Terminal::default())? {
        MergePlan::Merged(writes) => {
            writes.apply()?;
            Ok(0)
        }
        MergePlan::Conflicts(conflicts) => {
            for conflict in &conflicts {
                eprint_labelled("conflict", &notes::conflict(conflict));
            }
            eprint_line(
                "our side is unchanged: take the baseline of the branch that was released last, \
                 build the merged source, and run `symgate accept`",
            );
            Ok(Verdict::Violation.exit_code())
        }
    }
}
