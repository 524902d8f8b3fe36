//! `symgate check`

use clap::Args;

use super::base::Base;
use super::job::Job;
use super::options::{Judging, Reading};
use super::output::Reporting;
use super::project::{Location, Project, settings_section};
use crate::compare::{Finding, Rule};
use crate::error::Result;
use crate::input::glob;
use crate::policy::Waiver;
use crate::policy::config::Entry;
use crate::report::{Format, Report};

#[derive(Args, Default)]
pub struct Arguments {
    /// Libraries of the config [default: all]
    pub names: Vec<String>,
    /// Also fail if a baseline does not describe the build exactly
    #[arg(long)]
    pub locked: bool,
    /// Judge against the baselines at this git revision
    #[arg(long, value_name = "REV")]
    pub base: Option<String>,
    #[command(flatten)]
    pub location: Location,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(arguments: &Arguments) -> Result<Report> {
    let project = Project::find(&arguments.location)?;
    let base = arguments.base.as_deref().map(|name| Base::open(&project, name)).transpose()?;
    let given = arguments.reading.settings().with(arguments.judging.settings());
    let target = arguments.location.target.as_deref();
    let mut report = Report::default();
    let mut about_settings = Vec::new();
    let mut waivers = WaiverUse::default();

    let mut entries: Vec<(&Project, &String, &Entry)> = project
        .entries(&arguments.names)?
        .into_iter()
        .map(|(name, entry)| (&project, name, entry))
        .collect();
    if let Some(base) = base.as_ref().filter(|_| arguments.names.is_empty()) {
        // A library that is still built stays guarded although the change drops its entry.
        for (name, entry) in base.dropped(&project) {
            about_settings.push(Finding::new(
                Rule::SettingsLoosened,
                name,
                "is no longer in the config",
            ));
            let is_built = |path: &String| {
                glob::expand(&project.locate(path, target)).is_ok_and(|all| all[0].exists())
            };
            entries.extend(entry.path.as_ref().is_some_and(is_built).then_some((
                &base.project,
                name,
                entry,
            )));
        }
    }
    for (owner, name, entry) in entries {
        for mut job in owner.jobs(name, entry, target, &given)? {
            job.judge.keeps_texts = arguments.reporting.wants(Format::Diff);
            let is_dropped = !std::ptr::eq(owner, &project);
            let mut results = match &base {
                Some(base) => base.judge(&job, is_dropped)?,
                None => job.compare(job.existing_baseline()?)?,
            };
            if let Some(first) = results.first_mut().filter(|_| arguments.locked && !is_dropped) {
                job.add(first, job.stale()?.into_iter().collect());
            }
            job.add_build_findings(&mut results)?;
            about_settings.extend(
                base.as_ref()
                    .filter(|_| !is_dropped)
                    .map(|base| base.loosened(&project, &job))
                    .transpose()?
                    .flatten(),
            );
            waivers.note(&job);
            report.sections.extend(results.into_iter().map(|judged| judged.section));
            // Freeing a large model piece by piece takes a while, and one costs nothing to keep.
            if project.config.libraries.len() == 1 {
                std::mem::forget(job);
            }
        }
    }
    let shared = project.shared_settings();
    about_settings.extend(
        waivers.idle(|waiver| arguments.names.is_empty() || !shared.waivers.contains(waiver)),
    );
    about_settings
        .dedup_by(|a, b| (a.rule, &a.subject, &a.details) == (b.rule, &b.subject, &b.details));
    report.sections.extend(settings_section(about_settings, &shared.with(given)));
    arguments.reporting.emit(&report)?;
    Ok(report)
}

/// A waiver at the top of the config is idle only if it is so for every library.
#[derive(Default)]
struct WaiverUse {
    idle: Vec<(Waiver, Finding)>,
    used: Vec<Waiver>,
}

impl WaiverUse {
    fn note(&mut self, job: &Job) {
        let idle: Vec<(Waiver, Finding)> =
            job.judge.waivers.idle().map(|(waiver, finding)| (waiver.clone(), finding)).collect();
        self.used.extend(
            job.judge
                .settings
                .waivers
                .iter()
                .filter(|w| idle.iter().all(|(other, _)| other != *w))
                .cloned(),
        );
        for entry in idle {
            if self.idle.iter().all(|(known, _)| *known != entry.0) {
                self.idle.push(entry);
            }
        }
    }

    fn idle(self, was_tried_everywhere: impl Fn(&Waiver) -> bool) -> Vec<Finding> {
        let unused = self
            .idle
            .into_iter()
            .filter(|(waiver, _)| !self.used.contains(waiver) && was_tried_everywhere(waiver));
        unused.map(|(_, finding)| finding).collect()
    }
}
