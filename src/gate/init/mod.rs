//! `init`: a first config, a baseline for each library in it, and a workflow for CI.

mod entries;
mod found;
mod request;
mod summary;
mod workflow;

use std::path::{Path, PathBuf};

pub use entries::NewBaselines;
pub use request::InitRequest;
pub use summary::BaselineSummary;
pub use workflow::Workflow;

use super::Writes;
use super::project::Project;
use crate::config::{self, Settings};
use crate::error::{Error, Result};
use crate::input::files;
use crate::input::git::Repository;
use crate::input::survey::{self, FoundScript, Survey};
use entries::{Entries, Reading};

const CONFIG_OPENING: &str = "\
# The libraries that `symgate check` guards. Paths are relative to this file.
format: 1
";

#[derive(Default)]
pub struct InitPlan {
    pub writes: Writes,
    /// What was found in the project, if no library was named.
    pub survey: Option<Survey>,
    /// `None` if only a workflow is written.
    pub baselines: Option<NewBaselines>,
    pub workflow: Option<Workflow>,
    /// Those of the files that git would not commit.
    pub ignored: Vec<PathBuf>,
}

pub fn plan(request: &InitRequest) -> Result<InitPlan> {
    let mut plan = InitPlan::default();
    let has_config = request.config.symlink_metadata().is_ok();
    // With `--force` too, which must not cost a project its history for the sake of a workflow.
    let is_only_workflow = request.ci.is_some() && has_config && request.inputs.is_empty();
    if !is_only_workflow {
        let existing =
            if has_config && !request.force { Some(Project::open(&request.config)?) } else { None };
        if request.inputs.is_empty() {
            let inherited = existing.as_ref().map(Project::shared_settings).unwrap_or_default();
            plan.survey = Some(found::survey(request, &inherited.with(request.settings.clone()))?);
        }
        plan_gate(request, existing.as_ref(), &mut plan)?;
        if let (Some(survey), Some(baselines)) = (&mut plan.survey, &plan.baselines)
            && found::take_second_choice(survey, &baselines.summaries)
        {
            plan_gate(request, existing.as_ref(), &mut plan)?;
        }
    }
    if let Some(service) = request.ci {
        let build = match &plan.survey {
            Some(survey) => survey.build.clone(),
            None => survey::find_build(request.build_folder.as_deref())?,
        };
        let workflow = workflow::plan(service, build, request)?;
        plan.writes.add(workflow.path.clone(), workflow.text.clone());
        plan.workflow = Some(workflow);
    }
    if let Some(repository) = Repository::with_work_tree(Path::new(".")) {
        let ignored = plan.writes.paths().filter(|path| repository.ignores(path));
        plan.ignored = ignored.map(Path::to_owned).collect();
    }
    Ok(plan)
}

/// `existing` is the config that gets further libraries.
fn plan_gate(request: &InitRequest, existing: Option<&Project>, plan: &mut InitPlan) -> Result<()> {
    let inherited = existing.map(Project::shared_settings).unwrap_or_default();
    let mut common = request.settings.clone();
    if let Some(api) = plan.survey.as_ref().and_then(Survey::common_api) {
        common = found::settings_of(Some(api), request).with(common);
    }
    // The libraries that are there keep their settings.
    let (at_top, in_entries) = match existing {
        Some(_) => (String::new(), common.clone()),
        None => (request.spell(&common), Settings::default()),
    };
    let settings = inherited.with(common);
    let mut entries = Entries::new(request)?;
    match &plan.survey {
        Some(survey) => add_found(&mut entries, survey, request, &settings, &in_entries)?,
        None => {
            let reading = Reading {
                settings,
                version_script: request.version_script.as_deref(),
                own_settings: &request.spell(&in_entries),
            };
            entries.add_named(&request.inputs, &reading)?;
        }
    }
    if !request.force {
        refuse_to_replace(&entries, existing, request)?;
    }

    let mut config = format!("{CONFIG_OPENING}{at_top}libraries:\n{}", entries.text);
    if existing.is_some() {
        config = config::with_libraries(&files::read_text(&request.config)?, &entries.text)
            .map_err(|error| error.in_file(request.config.display()))?;
    } else if plan.survey.is_some() {
        config = found::with_comments(&config);
    }
    plan.writes = std::mem::take(&mut entries.baselines.writes);
    plan.writes.add(request.config.clone(), config);
    plan.baselines = Some(entries.baselines);
    Ok(())
}

/// `settings` hold for all, and `in_entries` are those of them that each entry has to repeat.
fn add_found(
    entries: &mut Entries,
    survey: &Survey,
    request: &InitRequest,
    settings: &Settings,
    in_entries: &Settings,
) -> Result<()> {
    let has_common_api = survey.common_api().is_some();
    for library in &survey.libraries {
        let own_api = if has_common_api { None } else { library.api.as_ref() };
        let own = found::settings_of(own_api, request);
        let found_script = match &library.script {
            FoundScript::Fits(path) => Some(path.as_path()),
            _ => None,
        };
        let reading = Reading {
            own_settings: &request.spell(&in_entries.clone().with(own.clone())),
            settings: settings.clone().with(own),
            version_script: request.version_script.as_deref().or(found_script),
        };
        entries.add_found(library, &reading)?;
    }
    Ok(())
}

fn refuse_to_replace(
    entries: &Entries,
    existing: Option<&Project>,
    request: &InitRequest,
) -> Result<()> {
    let mut taken = entries.baselines.writes.paths().rfind(|path| path.symlink_metadata().is_ok());
    if let Some(project) = existing
        && entries.names.iter().any(|name| project.config.libraries.contains_key(name))
    {
        taken = Some(&request.config);
    }
    let Some(path) = taken else { return Ok(()) };
    Err(Error::new("it exists already, with a library of this name")
        .in_file(path.display())
        .help("update its baseline with `symgate accept`, or start over with --force"))
}
