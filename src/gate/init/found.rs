//! The settings for the libraries that were found in a project.

use std::path::Path;

use super::request::InitRequest;
use super::summary::BaselineSummary;
use crate::config::{CompilerFlags, Settings};
use crate::error::Result;
use crate::input::files;
use crate::input::survey::{self, FoundApi, HeaderSource, Survey};

/// What the config says above the first line with each key.
const COMMENTS: [(&str, &str); 6] = [
    ("api:", "The public headers, whose types and constants are guarded. List new ones here too."),
    ("api-exclude:", "Headers among those that are not public."),
    ("cflags:", "The flags that users compile the headers with. Change them with the build's."),
    ("cargo:", "symgate builds this package's cdylib itself."),
    ("baseline:", "The ABI as it was last accepted. `symgate accept` rewrites it."),
    ("version-script:", "`check` also fails if the library and this script disagree."),
];

/// Looks for what the user has not settled, and spells the flags as the config does.
pub fn survey(request: &InitRequest, given: &Settings) -> Result<Survey> {
    let wants_headers =
        given.api.is_empty() && given.headers.is_empty() && given.symbols_only != Some(true);
    let mut survey = survey::survey(request.build_folder.as_deref(), wants_headers)?;
    for library in &mut survey.libraries {
        let Some(api) = &mut library.api else { continue };
        if given.cflags.is_some() {
            api.flags = None;
        }
        for flag in api.flags.iter_mut().flatten() {
            if Path::new(flag).is_absolute() {
                *flag = request.spell_path(Path::new(flag));
            }
        }
    }
    Ok(survey)
}

/// For the libraries whose headers together declare no export: one of them may make every function
/// inline, or the build may install the others by a rule of its own. Returns whether any had a
/// second choice.
pub fn take_second_choice(survey: &mut Survey, baselines: &[BaselineSummary]) -> bool {
    let mut is_taken = false;
    for (library, baseline) in survey.libraries.iter_mut().zip(baselines) {
        if let Some(api) = &mut library.api
            && !api.second_choice.is_empty()
            && baseline.headers.as_ref().is_some_and(|headers| headers.declared_exports == 0)
        {
            api.paths = std::mem::take(&mut api.second_choice);
            api.excluded.clear();
            api.source = HeaderSource::SecondChoice;
            is_taken = true;
        }
    }
    is_taken
}

pub fn settings_of(api: Option<&FoundApi>, request: &InitRequest) -> Settings {
    let Some(api) = api else { return Settings::default() };
    let folder = files::folder_of(&request.config);
    Settings {
        api: api.paths.clone(),
        api_exclude: api.excluded.iter().map(|path| path.display().to_string()).collect(),
        cflags: api.flags_as_text().map(|text| CompilerFlags {
            text,
            folder: if folder.is_dir() { Some(folder.to_owned()) } else { None },
        }),
        ..Settings::default()
    }
}

pub fn with_comments(config: &str) -> String {
    let mut unused = COMMENTS.to_vec();
    let mut commented = String::new();
    for line in config.lines() {
        let content = line.trim_start();
        if let Some(position) = unused.iter().position(|(key, _)| content.starts_with(key)) {
            let indent = &line[..line.len() - content.len()];
            commented += &format!("{indent}# {}\n", unused.remove(position).1);
        }
        commented.extend([line, "\n"]);
    }
    commented + "# `symgate explain config` describes all keys.\n"
}
