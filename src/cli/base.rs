//! `check --base`: the project as it was before the change under review.

use super::job::{Baseline, Job};
use super::judge::Judged;
use super::project::Project;
use crate::compare::{Finding, Rule};
use crate::error::Result;
use crate::input::files;
use crate::input::git::Revision;
use crate::policy::config::{Config, Entry};
use crate::policy::{Settings, Verdict, advice, review};

/// The project as it was at the base revision.
pub struct Base {
    revision: Revision,
    /// With an empty config if there was none.
    pub project: Project,
}

impl Base {
    pub fn open(project: &Project, name: &str) -> Result<Self> {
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

    pub fn dropped<'a>(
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

    pub fn judge(&self, job: &Job, is_dropped: bool) -> Result<Vec<Judged>> {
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
        let mut against_current = job.compare_with_current()?;
        for judged in &mut results {
            let Some(old) = base.library(judged.old) else { continue };
            let twin = against_current
                .iter_mut()
                .find(|other| judged.new.is_some() && other.new == judged.new);
            let current = twin.as_ref().and_then(|twin| job.recorded(twin.old));
            let findings = &mut judged.section.comparison.findings;
            // A library that is gone leaves its record with the others of its file.
            current
                .or(job.recorded(Some(0)))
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
            job.add(judged, forgotten.into_iter().collect());
            judged.section.advice = Some(advice::advise(&judged.section.comparison, Some(old)));
            if let (Some(current), Some((_, text))) = (&job.baseline, &mut judged.section.baseline)
            {
                *text = current.text.clone();
            }
        }
        Ok(results)
    }

    pub fn loosened(&self, project: &Project, job: &Job) -> Result<Option<Finding>> {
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
        Ok((!details.is_empty()).then_some(Finding { details, ..finding }))
    }
}

fn is_same_input(a: &Entry, b: &Entry) -> bool {
    (&a.path, &a.cargo, &a.library) == (&b.path, &b.cargo, &b.library)
}
