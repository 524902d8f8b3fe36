//! `symgate init`

use std::path::PathBuf;

use clap::Args;

use crate::cli::outcome::{note_passed_over, warn_of_unused_settings};
use crate::cli::output::{eprint_errors, eprint_labelled};
use crate::config::{CONFIG_FILE, ReadingFlags};
use crate::error::Result;
use crate::gate::init::{self, BaselineSummary, InitRequest};
use crate::model::HeaderEvidence;
use crate::report::{ERROR_EXIT_CODE, wording};
use crate::text::{list_truncated, pluralize};

const NAMES_SHOWN: usize = 5;

#[derive(Args)]
pub struct Arguments {
    /// Libraries, listings, folders or packages; a path may hold {target}
    #[arg(required = true)]
    inputs: Vec<PathBuf>,
    /// The version script, against which `check` will also lint the library
    #[arg(long, value_name = "FILE")]
    version_script: Option<PathBuf>,
    /// Take the releases, and the first one of each export, from the JSON of `symgate history`
    #[arg(long, value_name = "FILE")]
    history: Option<PathBuf>,
    /// The config to write, or to add to
    #[arg(long, value_name = "FILE", default_value = CONFIG_FILE)]
    config: PathBuf,
    /// Replace an existing config and baselines
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    reading: ReadingFlags,
}

pub fn run(arguments: &Arguments) -> Result<u8> {
    let plan = init::plan(&InitRequest {
        inputs: arguments.inputs.clone(),
        version_script: arguments.version_script.clone(),
        history: arguments.history.clone(),
        config: arguments.config.clone(),
        force: arguments.force,
        settings: arguments.reading.settings(),
    })?;
    eprint_errors(&plan.errors);
    plan.writes.apply()?;
    for baseline in &plan.baselines {
        eprint_labelled("wrote", &describe(baseline));
        for gap in &baseline.gaps {
            eprint_labelled(wording::gap_label(gap), &wording::gap(gap, NAMES_SHOWN));
        }
        if let Some(headers) = &baseline.headers {
            describe_headers(baseline, headers);
        }
    }
    note_passed_over(&plan.passed_over);
    warn_of_unused_settings(&plan.setting_uses);
    let next_step = "commit these files, and run `symgate check` after each build";
    eprint_labelled("wrote", &format!("{}; {next_step}", arguments.config.display()));
    eprint_labelled(
        "to merge branches",
        "put `baselines/**/*.yaml merge=symgate` in .gitattributes, and run \
         `git config merge.symgate.driver 'symgate merge %O %A %B'`",
    );
    Ok(if plan.errors.is_empty() { 0 } else { ERROR_EXIT_CODE })
}

fn describe(baseline: &BaselineSummary) -> String {
    let mut text =
        format!("{}: {}", baseline.path.display(), pluralize(baseline.exports, "export"));
    if baseline.typed_exports > 0 {
        text += &format!(", {} with types", baseline.typed_exports);
    } else if let Some(reason) = &baseline.untyped_because {
        text += &format!("; no types, since it {}", wording::no_types(reason));
    }
    if baseline.definitions > 0 {
        text += &format!(", and the insides of {}", pluralize(baseline.definitions, "type"));
    }
    text
}

fn describe_headers(baseline: &BaselineSummary, headers: &HeaderEvidence) {
    let mut text = format!(
        "{}, with {} and {}",
        pluralize(headers.read, "header"),
        pluralize(headers.declared_exports, "declared export"),
        pluralize(baseline.constants, "constant"),
    );
    if baseline.internal_exports > 0 {
        let exports = pluralize(baseline.internal_exports, "undeclared or private export");
        text += &format!("; only warnings for {exports}");
    }
    eprint_labelled("compiled", &text);
    for (what, names) in [
        ("constants for the version or the build", &headers.constants_left_out),
        ("headers for other libraries", &headers.of_other_libraries),
        ("headers with a private name", &headers.taken_for_private),
    ] {
        if !names.is_empty() {
            eprint_labelled(
                "note",
                &format!("left out, as {what}: {}", list_truncated(names, NAMES_SHOWN)),
            );
        }
    }
    for remark in &baseline.remarks {
        eprint_labelled("note", &wording::remark(remark));
    }
    for unread in &headers.unread {
        eprint_labelled("warning", &wording::unread_header(unread));
    }
}
