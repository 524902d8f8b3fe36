//! `symgate release`

use clap::Args;

use crate::cli::flags::ProjectFlags;
use crate::cli::outcome::list_upgraded;
use crate::cli::output::{eprint_labelled, eprint_line, print, print_report};
use crate::cli::terminal::Terminal;
use crate::config::ReadingFlags;
use crate::error::Result;
use crate::finding::Verdict;
use crate::gate::accept::validate_reason;
use crate::gate::release::{self, ReleaseRequest};
use crate::report::notes;
use crate::text::printable;

#[derive(Args)]
pub struct Arguments {
    /// The version to release, such as 1.2.3, v1.2 or 1.2.3-rc.1; any label with `versioning: none`
    #[arg(id = "number", value_name = "VERSION")]
    version: String,
    /// Libraries of the config [default: all]
    names: Vec<String>,
    /// Why the number may be smaller than semver wants; the notes keep it
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
    /// Only say whether the release is allowed
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    project: ProjectFlags,
    #[command(flatten)]
    reading: ReadingFlags,
}

pub fn run(arguments: &Arguments) -> Result<u8> {
    validate_reason(arguments.reason.as_deref())?;
    let request = ReleaseRequest {
        selection: arguments.project.selection(&arguments.names, arguments.reading.settings()),
        name: arguments.version.clone(),
        reason: arguments.reason.clone(),
    };
    let plan = release::plan(&request, &Terminal::default())?;
    let version = printable(&plan.name);
    for library in &plan.unannounced_breaks {
        eprint_labelled("warning", &notes::unannounced_break(library));
    }
    if !plan.differing.sections.is_empty() {
        print_report(&plan.differing)?;
    }
    if !plan.refusals.is_empty() {
        for refusal in &plan.refusals {
            eprint_labelled("refused", &notes::refusal(refusal));
        }
        return Ok(Verdict::Violation.exit_code());
    }

    for path in &plan.recorded_before {
        eprint_labelled("recorded already", &format!("{version} in {}", path.display()));
    }
    if arguments.dry_run {
        eprint_line(&format!("{version} may be released; nothing was recorded"));
    } else {
        plan.writes.apply()?;
        for path in plan.writes.paths() {
            eprint_labelled("recorded", &format!("{version} in {}", path.display()));
        }
        list_upgraded(&plan.upgraded);
    }
    print(&plan.notes.join("\n"))?;
    Ok(0)
}
