//! `symgate diff`

use std::path::{Path, PathBuf};

use clap::Args;

use super::judge::{Judge, Side};
use super::options::{Judging, Reading};
use super::output::Reporting;
use super::project::{Project, settings_section};
use crate::compare::Rule;
use crate::error::{Error, Result};
use crate::input::{Input, InputReader};
use crate::policy::{Settings, ledger};
use crate::read::listing;
use crate::report::{Format, Report, Section, Subject};

#[derive(Args)]
pub struct Arguments {
    /// What programs were built against: a file, a folder, a package, REV:path, or -
    old: PathBuf,
    /// What they are to run on
    new: PathBuf,
    /// Ask whether NEW can stand in for OLD: ignore the soname and what NEW adds
    #[arg(long)]
    drop_in: bool,
    /// Compare only this library of an input that has several
    #[arg(long, value_name = "SONAME")]
    library: Option<String>,
    /// Compare the names and versions of libraries for different machines
    #[arg(long)]
    any_target: bool,
    /// Take the settings at the top level of this config
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    sides: OneSide,
}

#[derive(Args)]
#[command(next_help_heading = "Reading one side")]
struct OneSide {
    /// --headers for OLD only
    #[arg(long, value_name = "DIR")]
    old_headers: Vec<PathBuf>,
    /// --headers for NEW only
    #[arg(long, value_name = "DIR")]
    new_headers: Vec<PathBuf>,
    /// --debug for OLD only
    #[arg(long, value_name = "DIR")]
    old_debug: Vec<PathBuf>,
    /// --debug for NEW only
    #[arg(long, value_name = "DIR")]
    new_debug: Vec<PathBuf>,
    /// --lib-dir for OLD only
    #[arg(long, value_name = "DIR")]
    old_lib_dir: Vec<PathBuf>,
    /// --lib-dir for NEW only
    #[arg(long, value_name = "DIR")]
    new_lib_dir: Vec<PathBuf>,
    /// --input-format for OLD only
    #[arg(long, value_name = "FORMAT", hide_possible_values = true)]
    old_input_format: Option<listing::Format>,
    /// --input-format for NEW only
    #[arg(long, value_name = "FORMAT", hide_possible_values = true)]
    new_input_format: Option<listing::Format>,
}

impl OneSide {
    fn settings(&self) -> [Settings; 2] {
        [
            (&self.old_headers, &self.old_debug, &self.old_lib_dir, self.old_input_format),
            (&self.new_headers, &self.new_debug, &self.new_lib_dir, self.new_input_format),
        ]
        .map(|(headers, debug, lib_dir, input_format)| Settings {
            headers: headers.clone(),
            debug: debug.clone(),
            lib_dir: lib_dir.clone(),
            input_format,
            ..Settings::default()
        })
    }
}

pub fn run(arguments: &Arguments) -> Result<u8> {
    if arguments.old == Path::new("-") && arguments.new == Path::new("-") {
        return Err(Error::settings("only one side can be standard input"));
    }
    let configured = arguments
        .config
        .as_deref()
        .map(Project::open)
        .transpose()?
        .map(|project| project.shared_settings());
    let settings = configured
        .unwrap_or_default()
        .with(arguments.reading.settings())
        .with(arguments.judging.settings());
    let [old_settings, new_settings] =
        arguments.sides.settings().map(|own| settings.clone().with(own));
    let open = |settings: &Settings, path: &Path| -> Result<(InputReader, Input)> {
        let loader = InputReader::new(&settings.read_options())?;
        loader.open(path).map(|input| (loader, input))
    };
    let (old, new) =
        rayon::join(|| open(&old_settings, &arguments.old), || open(&new_settings, &arguments.new));
    let ((old_loader, mut old), (new_loader, mut new)) = (old?, new?);
    narrow(&mut old, &mut new, arguments.library.as_deref())?;
    old.loaded_mut().for_each(ledger::forget_history);

    let mut judge = Judge::new(settings, &new_loader)?;
    judge.allows_other_targets = arguments.any_target;
    judge.keeps_texts = arguments.reporting.wants(Format::Diff);
    let mut results = judge.compare_all(
        Side { input: &old, loader: &old_loader },
        Side { input: &new, loader: &new_loader },
    );
    if let [Err(_)] = results[..] {
        results.remove(0)?;
    }
    let errors = old.errors.iter().chain(&new.errors).map(|(_, error)| error.clone()).collect();
    let mut report = Report { errors, ..Report::default() };
    for result in results {
        match result {
            Ok(judged) => report.sections.push(judged.section),
            Err(error) => report.errors.push(error),
        }
    }
    if arguments.drop_in {
        report.subject = Subject::DropIn;
        report.sections.iter_mut().for_each(keep_what_is_not_provided);
    }
    report.sections.extend(settings_section(
        judge.waivers.idle().map(|(_, finding)| finding).collect(),
        &judge.settings,
    ));
    arguments.reporting.emit(&report)?;
    let status = report.exit_code();
    // The process is about to end, and freeing a large model piece by piece takes a while.
    std::mem::forget((old, new, report));
    Ok(status)
}

/// One library is compared with its counterpart among several; the others are not asked about.
fn narrow(old: &mut Input, new: &mut Input, chosen: Option<&str>) -> Result<()> {
    let is_several = |input: &Input| {
        input.libraries.iter().any(|member| member.name() != input.libraries[0].name())
    };
    let lone_name = |input: &Input| {
        (!input.is_collection && !is_several(input)).then(|| input.libraries[0].name().to_owned())
    };
    let name = chosen.map(str::to_owned).or_else(|| lone_name(old)).or_else(|| lone_name(new));
    [old, new]
        .into_iter()
        .filter(|input| is_several(input))
        .try_for_each(|input| name.iter().try_for_each(|name| input.select(name)))
}

fn keep_what_is_not_provided(section: &mut Section) {
    let is_beside_the_point = |rule: Rule| {
        rule.is_addition()
            || matches!(
                rule,
                Rule::SonameChanged
                    | Rule::SonamePresenceChanged
                    | Rule::RequirementRaised
                    | Rule::NodeParentsChanged
            )
    };
    section.comparison.findings.retain(|finding| !is_beside_the_point(finding.rule));
    section.comparison.nodes.retain(|tally| !tally.is_new);
    section.comparison.nodes.iter_mut().for_each(|tally| tally.added = 0);
    section.advice = None;
}
