//! `symgate check`

use clap::Args;

use super::judge::Judged;
use super::options::{Judging, Reading};
use super::output::Reporting;
use super::project::{Baseline, Job, Location, Project, settings_section};
use crate::baseline;
use crate::compare::{Finding, Rule, needs};
use crate::error::Result;
use crate::input::files;
use crate::input::git::Revision;
use crate::model::Library;
use crate::policy::config::{Config, Entry};
use crate::policy::{self, Settings, Verdict, Waiver, advice, review};
use crate::read::Detail;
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

/// The project as it was at the base revision.
struct Base {
    revision: Revision,
    /// With an empty config if there was none.
    project: Project,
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
                crate::input::glob::expand(&project.locate(path, target))
                    .is_ok_and(|all| all[0].exists())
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
            if arguments.locked && !is_dropped {
                add_to_first(&mut results, stale(&job)?, &job);
            }
            add_build_findings(owner, &job, &mut results)?;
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

fn add_to_first(results: &mut [Judged], findings: impl IntoIterator<Item = Finding>, job: &Job) {
    if let Some(first) = results.first_mut() {
        add(first, findings.into_iter().collect(), job);
    }
}

fn add(judged: &mut Judged, mut findings: Vec<Finding>, job: &Job) {
    let nothing = Library::default();
    let old = job.baseline.as_ref().and_then(|baseline| baseline.input.libraries().next());
    job.judge.apply_settings(&mut findings, old.unwrap_or(&nothing));
    judged.section.comparison.findings.append(&mut findings);
    policy::sort(&mut judged.section.comparison.findings);
}

/// What is wrong with the build in itself: against its version script and its ceilings.
pub fn add_build_findings(project: &Project, job: &Job, results: &mut [Judged]) -> Result<()> {
    let script =
        job.entry.version_script.as_ref().map(|path| project.locate(path, job.target.as_deref()));
    let script = script.as_deref().map(super::lint::read_script).transpose()?;
    let ceilings = &job.judge.settings.max_requires;
    for judged in results {
        let Some((index, library)) = judged.new.zip(job.built(judged.new)) else { continue };
        let member = &job.build.members[index];
        let mut findings = Vec::new();
        if let Some(script) = &script {
            let baseline = job.baseline.as_ref().and_then(|baseline| baseline.library(judged.old));
            let subject =
                super::lint::Linted { loader: &job.loader, input: &job.build, member, library };
            findings = subject.findings(Some(&script.library), baseline, &job.judge.settings);
        }
        if !needs::above(library, ceilings).is_empty() {
            let with_imports = job.loader.read_member(member, Detail::Imports).ok();
            findings.extend(needs::above(with_imports.as_ref().unwrap_or(library), ceilings));
        }
        add(judged, findings, job);
    }
    Ok(())
}

/// A finding if `accept` would change the baseline, unless a failure says so already.
pub fn stale(job: &Job) -> Result<Option<Finding>> {
    let Some(current) = &job.baseline else { return Ok(None) };
    let results = job.compare(current)?;
    let next = super::accept::next_baseline(job, &results, |_| None);
    let is_current = baseline::write(&next) == baseline::write(current.input.libraries());
    let fails = Verdict::of(results.iter().flat_map(|judged| &judged.section.comparison.findings))
        > Verdict::Compatible;
    let finding = Finding::new(
        Rule::BaselineStale,
        job.baseline_path.display().to_string(),
        "is out of date",
    );
    Ok((!is_current && !(fails && job.judge.release.is_none()))
        .then(|| finding.note("`symgate check --format diff` shows how")))
}

impl Base {
    fn open(project: &Project, name: &str) -> Result<Self> {
        let revision = Revision::find(files::folder_of(&project.path), name)?;
        let parse = |text: String| {
            Config::parse(&text).map_err(|error| error.in_file(revision.label(&project.path)))
        };
        let config = revision.text_of(&project.path)?.map(parse).transpose()?.unwrap_or_default();
        Ok(Self { project: Project { path: project.path.clone(), config }, revision })
    }

    /// The entry that a current one was, whatever it has been renamed to.
    fn entry(&self, name: &str, entry: &Entry) -> Option<(&String, &Entry)> {
        let libraries = &self.project.config.libraries;
        libraries
            .get_key_value(name)
            .or_else(|| libraries.iter().find(|(_, other)| is_same_input(entry, other)))
    }

    fn dropped<'a>(
        &'a self,
        project: &'a Project,
    ) -> impl Iterator<Item = (&'a String, &'a Entry)> {
        let now = &project.config.libraries;
        let libraries = self.project.config.libraries.iter();
        libraries.filter(|(name, entry)| {
            !now.contains_key(*name) && !now.values().any(|other| is_same_input(entry, other))
        })
    }

    fn baseline(&self, job: &Job) -> Result<Option<Baseline>> {
        let known = self.entry(&job.name, &job.entry);
        let path = known.map(|(name, entry)| {
            self.project.locate(&entry.baseline_path(name), job.target.as_deref())
        });
        for path in path.iter().chain([&job.baseline_path]) {
            if let Some(text) = self.revision.text_of(path)? {
                return Baseline::parse(self.revision.label(path), text, &job.judge.settings)
                    .map(Some);
            }
        }
        Ok(None)
    }

    fn judge(&self, job: &Job, is_dropped: bool) -> Result<Vec<Judged>> {
        let Some(base) = self.baseline(job)? else {
            let mut results = job.compare(job.existing_baseline()?)?;
            let note = format!(
                "there is no baseline at {}, so the current one was used",
                self.revision.name
            );
            results
                .iter_mut()
                .for_each(|judged| judged.section.comparison.notes.push(note.clone()));
            return Ok(results);
        };
        let mut results = job.compare(&base)?;
        let mut against_current = job
            .baseline
            .as_ref()
            .map(|current| job.compare(current))
            .transpose()?
            .unwrap_or_default();
        for judged in &mut results {
            let Some(old) = base.library(judged.old) else { continue };
            let twin = against_current
                .iter_mut()
                .find(|other| judged.new.is_some() && other.new == judged.new);
            let current = twin.as_ref().and_then(|twin| job.baseline.as_ref()?.library(twin.old));
            let findings = &mut judged.section.comparison.findings;
            // A library that is gone leaves its record with the others of its file.
            current
                .or_else(|| job.baseline.as_ref()?.library(Some(0)))
                .inspect(|current| review::excuse_accepted(findings, old, current));

            // What plain `check` fails on fails here too.
            let unaccepted = twin
                .map(|twin| std::mem::take(&mut twin.section.comparison.findings))
                .unwrap_or_default();
            for finding in
                unaccepted.into_iter().filter(|f| Verdict::of_finding(f) > Verdict::Compatible)
            {
                match findings
                    .iter_mut()
                    .find(|other| (other.rule, &other.subject) == (finding.rule, &finding.subject))
                {
                    Some(same) if Verdict::of_finding(same) > Verdict::Compatible => {}
                    Some(excused) => *excused = finding,
                    None => findings.push(finding),
                }
            }
            let forgotten = job
                .built(judged.new)
                .filter(|_| !is_dropped)
                .and_then(|build| review::forgotten(old, current, build));
            add(judged, forgotten.into_iter().collect(), job);
            judged.section.advice = Some(advice::advise(&judged.section.comparison, Some(old)));
            if let (Some(current), Some((_, text))) = (&job.baseline, &mut judged.section.baseline)
            {
                *text = current.text.clone();
            }
        }
        Ok(results)
    }

    fn loosened(&self, project: &Project, job: &Job) -> Result<Option<Finding>> {
        let Some((_, entry)) = self.entry(&job.name, &job.entry) else { return Ok(None) };
        let target = job.target.as_deref();
        let (before, now): (Settings, Settings) =
            (self.project.settings(entry, target), project.settings(&job.entry, target));
        let mut details = review::loosened(&before, &now);
        for path in now.suppressions.iter().filter(|path| before.suppressions.contains(path)) {
            let is_changed = self.revision.text_of(path)? != Some(files::read_text(path)?);
            details.extend(
                is_changed.then(|| format!("the suppressions in {} changed", path.display())),
            );
        }
        if !is_same_input(entry, &job.entry) {
            details.push(format!("it is now read from {}", job.build.label));
        }
        if entry.version_script.is_some() && job.entry.version_script.is_none() {
            details.push("version-script is no longer checked".to_owned());
        }
        let finding = Finding::new(
            Rule::SettingsLoosened,
            &job.name,
            "is judged less strictly than at the base",
        );
        Ok((!details.is_empty()).then(|| Finding { details, ..finding }))
    }
}

fn is_same_input(a: &Entry, b: &Entry) -> bool {
    (&a.path, &a.cargo, &a.library) == (&b.path, &b.cargo, &b.library)
}

/// A waiver at the top of the config is idle only if it is so for every library.
#[derive(Default)]
pub struct WaiverUse {
    idle: Vec<(Waiver, Finding)>,
    used: Vec<Waiver>,
}

impl WaiverUse {
    pub fn note(&mut self, job: &Job) {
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

    pub fn idle(self, was_tried_everywhere: impl Fn(&Waiver) -> bool) -> Vec<Finding> {
        let unused = self
            .idle
            .into_iter()
            .filter(|(waiver, _)| !self.used.contains(waiver) && was_tried_everywhere(waiver));
        unused.map(|(_, finding)| finding).collect()
    }
}
