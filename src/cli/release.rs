//! `symgate release`

use clap::Args;

use super::judge::Judged;
use super::options::Reading;
use super::output::{Reporting, print, say, tell};
use super::project::{Location, Project};
use crate::baseline;
use crate::error::Result;
use crate::input::files;
use crate::model::Library;
use crate::policy::advice::{Bump, last_release, parse_version};
use crate::policy::{Verdict, ledger};
use crate::report::{Report, notes};

#[derive(Args)]
pub struct Arguments {
    /// The version to release, such as 1.2.3, v1.2 or 1.2.3-rc.1
    #[arg(id = "number", value_name = "VERSION")]
    version: String,
    /// Libraries of the config [default: all]
    names: Vec<String>,
    /// Only say whether the release is allowed
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    location: Location,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(arguments: &Arguments) -> Result<u8> {
    let version = parse_version(&arguments.version)?;
    let project = Project::find(&arguments.location)?;
    let mut differing = Report::default();
    let (mut refusals, mut all_notes, mut updates) = (Vec::new(), Vec::new(), Vec::new());
    for (name, entry) in project.entries(&arguments.names)? {
        for mut job in project.jobs(
            name,
            entry,
            arguments.location.target.as_deref(),
            &arguments.reading.settings(),
        )? {
            job.judge.release = Some(version.clone());
            let current = job.existing_baseline()?;
            let mut results = job.compare(current)?;
            job.add_build_findings(&mut results)?;
            let is_stale = job.stale()?.is_some();
            if is_stale
                || Verdict::of(results.iter().flat_map(Judged::findings)) > Verdict::Compatible
            {
                let path = job.baseline_path.display();
                refusals.push(match is_stale {
                    true => format!("the build differs from {path}: run `symgate accept`, or build what it describes"),
                    false => format!("{name} does not pass `symgate check`"),
                });
                differing.sections.extend(results.into_iter().map(|judged| judged.section));
                continue;
            }
            let mut libraries: Vec<Library> = current.input.loaded().cloned().collect();
            for library in &mut libraries {
                refusals.extend(too_small(name, library, &version));
                if Bump::pending(library) == Bump::Major && !ledger::has_new_soname(library) {
                    tell(
                        "warning",
                        &format!(
                            "{name} breaks programs under its old soname, so they will load it and may fail"
                        ),
                    );
                }
                all_notes.push(notes::render(name, &version.to_string(), library));
                ledger::release(library, &version);
            }
            updates.push((job.baseline_path.clone(), baseline::write(&libraries)));
        }
    }
    if !differing.sections.is_empty() {
        Reporting::default().emit(&differing)?;
    }
    if !refusals.is_empty() {
        refusals.iter().for_each(|refusal| tell("refused", refusal));
        return Ok(1);
    }
    if arguments.dry_run {
        say(&format!("{version} may be released; nothing was recorded"));
    } else {
        files::replace(&updates)?;
        updates
            .iter()
            .for_each(|(path, _)| tell("recorded", &format!("{version} in {}", path.display())));
    }
    all_notes.dedup();
    print(&all_notes.join("\n")).map(|()| 0)
}

fn too_small(name: &str, baseline: &Library, version: &semver::Version) -> Option<String> {
    let (last, bump) = (last_release(baseline)?, Bump::pending(baseline));
    if bump.allows(&last, version) {
        return None;
    }
    let what = match bump {
        Bump::Major => "has an accepted break since",
        Bump::Minor => "has additions since",
        Bump::Patch => "was last released as",
    };
    Some(format!(
        "{version} is too small: {name} {what} {last}, so the next release is {} or later",
        bump.smallest_after(&last)
    ))
}
