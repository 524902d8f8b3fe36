//! `merge`: a merge driver for baselines, as gitattributes(5) describes them.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::baseline_file::Baseline;
use super::checker::{Checker, Mode, Side};
use super::{Observer, Writes};
use crate::baseline;
use crate::config::{Options, Settings};
use crate::error::Result;
use crate::finding::Finding;
use crate::input::InputReader;
use crate::release::base_check;
use crate::release::merge::{self, Conflict};
use crate::report::wording;

pub enum MergePlan {
    Merged(Writes),
    Conflicts(Vec<Conflict>),
}

/// The result takes the place of `ours`.
pub fn plan(base: &Path, ours: &Path, theirs: &Path, observer: &dyn Observer) -> Result<MergePlan> {
    let options = Options::new(Settings::default())?;
    // git gives an empty file if both sides added the baseline.
    let is_added = base.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() == 0);
    let base = if is_added { None } else { Some(Baseline::read(base, &options)?) };
    let (our_file, their_file) =
        (Baseline::read(ours, &options)?, Baseline::read(theirs, &options)?);
    let count = our_file.input.libraries.len();
    if base.iter().chain([&their_file]).any(|side| side.input.libraries.len() != count) {
        return Ok(MergePlan::Conflicts(vec![Conflict::OtherLibraries]));
    }

    let mut libraries = Vec::new();
    for (index, sides) in our_file.input.loaded().zip(their_file.input.loaded()).enumerate() {
        let at_base = base.as_ref().and_then(|base| base.input.loaded_at(index));
        match merge::merge(at_base, sides.0, sides.1) {
            Ok(library) => libraries.push(library),
            Err(conflict) => return Ok(MergePlan::Conflicts(vec![conflict])),
        }
    }
    let has_our_comment = base.as_ref().is_none_or(|base| {
        baseline::leading_comment(&base.text) != baseline::leading_comment(&our_file.text)
    });
    let commented = if has_our_comment { &our_file.text } else { &their_file.text };
    let text = baseline::write_over(commented, &libraries);
    let merged = Baseline::parse(ours.display().to_string(), text.clone(), &options)?;

    let reader = InputReader::new(&options.read)?;
    let judge = Judge { checker: Checker::new(&options, &reader, Mode::new(observer))?, reader };
    let mut conflicts = Vec::new();
    for (side, other) in [(&our_file, &their_file), (&their_file, &our_file)] {
        for finding in judge.new_faults(base.as_ref(), side, other, &merged)? {
            conflicts.push(Conflict::AgainstRelease { finding: wording::sentence(&finding) });
        }
    }
    if !conflicts.is_empty() {
        return Ok(MergePlan::Conflicts(conflicts));
    }
    let mut writes = Writes::default();
    writes.add(ours.to_owned(), text);
    Ok(MergePlan::Merged(writes))
}

struct Judge<'a> {
    checker: Checker<'a>,
    reader: InputReader,
}

impl Judge<'_> {
    /// What `other` changed freely, and may not change after what `side` has shipped.
    fn new_faults(
        &self,
        base: Option<&Baseline>,
        side: &Baseline,
        other: &Baseline,
        merged: &Baseline,
    ) -> Result<Vec<Finding>> {
        let mut faults = self.failures(side, merged)?;
        // What failed against the base too was judged on that branch, by its own settings.
        if let Some(base) = base {
            let judged = self.failures(base, other)?;
            let judged = FxHashSet::from_iter(judged.iter().map(|f| (f.rule, f.subject.key())));
            faults.retain(|fault| !judged.contains(&(fault.rule, fault.subject.key())));
        }
        Ok(faults)
    }

    /// The findings that fail, and for which `new` records no reason.
    fn failures(&self, old: &Baseline, new: &Baseline) -> Result<Vec<Finding>> {
        let [old_side, new_side] =
            [old, new].map(|baseline| Side { input: &baseline.input, reader: &self.reader });
        let mut failures = Vec::new();
        for result in self.checker.compare_all(old_side, new_side) {
            let result = result?;
            let at_old = old.library_of(&result);
            let at_new = result.pairing.new_index().and_then(|index| new.input.loaded_at(index));
            let mut findings = result.section.comparison.findings;
            if let (Some(old), Some(new)) = (at_old, at_new) {
                base_check::exempt_accepted(&mut findings, old, new, Some(&new.abi));
            }
            failures.extend(findings.into_iter().filter(|finding| finding.level.fails()));
        }
        Ok(failures)
    }
}
