//! `diff`: any two inputs against each other.

use std::path::Path;
use std::sync::Arc;

use super::Observer;
use super::checker::{Checker, Mode, Side, settings_section};
use crate::config::{Options, ReadOptions};
use crate::error::Result;
use crate::finding::Rule;
use crate::input::{Input, InputReader, PackageCache};
use crate::policy::{WaiverTally, unused_settings};
use crate::release::history;
use crate::report::{Report, ReportKind, Section};

/// An input, with the reader for those of its libraries that are read only when compared.
#[derive(Clone)]
pub struct OpenInput {
    pub input: Input,
    pub reader: Arc<InputReader>,
}

#[derive(Debug, Clone, Default)]
pub struct DiffRequest {
    /// The soname of the one library to compare, of inputs that have several.
    pub library: Option<String>,
    /// Asks only whether NEW can stand in for OLD.
    pub drop_in: bool,
    /// Libraries for different machines are compared by their names.
    pub any_target: bool,
    /// The report can be rendered in the `diff` format.
    pub keeps_baseline_texts: bool,
}

impl OpenInput {
    pub fn open(path: &Path, options: &ReadOptions, packages: &PackageCache) -> Result<Self> {
        let reader = Arc::new(InputReader::sharing(options, packages)?);
        Ok(Self { input: reader.open(path)?, reader })
    }

    fn side(&self) -> Side<'_> {
        Side { input: &self.input, reader: &self.reader }
    }
}

/// The inputs lose the libraries that are not asked about, and `old` its history.
pub fn diff(
    old: &mut OpenInput,
    new: &mut OpenInput,
    options: &Options,
    request: &DiffRequest,
    observer: &dyn Observer,
) -> Result<Report> {
    select_counterparts(&mut old.input, &mut new.input, request.library.as_deref())?;
    for library in old.input.loaded_mut() {
        history::forget(library);
    }
    let mode = Mode {
        any_target: request.any_target,
        keeps_baseline_texts: request.keeps_baseline_texts,
        ..Mode::new(observer)
    };
    let checker = Checker::new(options, &new.reader, mode)?;
    let results = checker.compare_all(old.side(), new.side());
    if let [Err(only)] = &results[..]
        && old.input.unread.is_empty()
        && new.input.unread.is_empty()
    {
        return Err(only.clone());
    }

    let mut report = Report::default();
    for file in old.input.unread.iter().chain(&new.input.unread) {
        report.errors.push(file.error.clone());
    }
    report.passed_over = [&old.input.passed_over[..], &new.input.passed_over].concat();
    for result in results {
        match result {
            Ok(result) => report.sections.push(result.section),
            Err(error) => report.errors.push(error),
        }
    }
    if request.drop_in {
        report.kind = ReportKind::DropIn;
        for section in &mut report.sections {
            keep_what_is_not_provided(section);
        }
    }
    let mut waivers = WaiverTally::default();
    checker.policy.tally_waivers(&mut waivers);
    let mut idle = waivers.idle_findings();
    idle.extend(unused_settings(report.setting_uses()));
    report.sections.extend(settings_section(idle, options.policy.levels.clone()));
    report.fold_repeats();
    Ok(report)
}

/// One library is compared with its counterpart among several; the others are not asked about.
fn select_counterparts(old: &mut Input, new: &mut Input, chosen: Option<&str>) -> Result<()> {
    let Some(name) = chosen.or(only_name(old)).or(only_name(new)).map(str::to_owned) else {
        return Ok(());
    };
    for input in [old, new] {
        if has_several_names(input) {
            input.select(&name)?;
        }
    }
    Ok(())
}

/// The slices of a universal binary share one name.
fn has_several_names(input: &Input) -> bool {
    input.libraries.windows(2).any(|pair| pair[0].name() != pair[1].name())
}

/// The name of an input's library, if the user named that one and not a folder or a package.
fn only_name(input: &Input) -> Option<&str> {
    if input.is_collection || has_several_names(input) {
        return None;
    }
    Some(input.libraries.first()?.name())
}

/// A replacement may have another soname, other needs, and more exports.
fn keep_what_is_not_provided(section: &mut Section) {
    const BESIDE_THE_POINT: [Rule; 4] = [
        Rule::SonameChanged,
        Rule::SonamePresenceChanged,
        Rule::RequirementRaised,
        Rule::NodeParentsChanged,
    ];
    let comparison = &mut section.comparison;
    comparison
        .findings
        .retain(|finding| !finding.rule.is_addition() && !BESIDE_THE_POINT.contains(&finding.rule));
    comparison.nodes.retain(|tally| !tally.is_new);
    for tally in &mut comparison.nodes {
        tally.added = 0;
    }
    section.advice = None;
}
