//! What `init` says: what it chose, what the gate will and will not see, and the next step.

use std::path::PathBuf;

use super::outcome::{note_passed_over, warn_of_unused_settings};
use super::output::eprint_labelled;
use crate::gate::init::{BaselineSummary, InitPlan, InitRequest, NewBaselines, Workflow};
use crate::input::survey::{BuildSystem, FoundApi, FoundScript, HeaderSource, Survey};
use crate::model::HeaderEvidence;
use crate::report::wording;
use crate::text::{list_truncated, pluralize};

const NAMES_SHOWN: usize = 5;

pub fn describe(plan: &InitPlan, request: &InitRequest) {
    if let Some(survey) = &plan.survey {
        describe_survey(survey, request);
    }
    if let Some(baselines) = &plan.baselines {
        describe_baselines(baselines);
        eprint_labelled("wrote", &request.config.display().to_string());
    }
    if let Some(workflow) = &plan.workflow {
        describe_workflow(workflow);
    }
    if !plan.ignored.is_empty() {
        let text = format!(
            "git ignores {}; commit it with `git add --force`, or exempt it in .gitignore",
            list_paths(&plan.ignored)
        );
        eprint_labelled("warning", &text);
    }
    if plan.baselines.is_none() {
        return;
    }
    eprint_labelled(
        "to merge branches",
        "put `baselines/**/*.yaml merge=symgate` in .gitattributes, and run \
         `git config merge.symgate.driver 'symgate merge %O %A %B'`",
    );
    let mut next = "commit these files, and run `symgate check` after each build".to_owned();
    if request.history.is_none() {
        next = format!("record your last release with `symgate release VERSION`, {next}");
    }
    if plan.workflow.is_none() {
        next += "; `symgate init --ci github` or `--ci gitlab` does that in pull requests";
    }
    eprint_labelled("next", &next);
}

fn describe_survey(survey: &Survey, request: &InitRequest) {
    let system = match survey.build.system {
        BuildSystem::CMake => "a CMake build",
        BuildSystem::Meson => "a Meson build",
        BuildSystem::Autotools => "an Autotools build",
        BuildSystem::Cargo => "a Cargo workspace",
        BuildSystem::Plain => "a plain build",
    };
    match &survey.build.folder {
        Some(folder) => eprint_labelled("found", &format!("{system} in {}", folder.display())),
        None => eprint_labelled("found", system),
    }
    let common_api = if survey.libraries.len() > 1 { survey.common_api() } else { None };
    for library in &survey.libraries {
        match &library.cargo {
            Some(package) => eprint_labelled("library", &format!("the cdylib of {package}")),
            None => eprint_labelled("library", &library.lasting_path.display().to_string()),
        }
        if common_api.is_none()
            && let Some(api) = &library.api
        {
            describe_api(api);
        }
        if library.api.is_none() && survey.wants_headers {
            eprint_labelled("headers", "none were found; --api names them");
        }
        if request.version_script.is_none() {
            describe_script(&library.script);
        }
    }
    if let Some(api) = common_api {
        describe_api(api);
    }
    if !survey.left_out.is_empty() {
        let text = format!(
            "{}, taken for plugins, tests or other projects'; `symgate init FILE` adds one",
            list_paths(&survey.left_out)
        );
        eprint_labelled("left out", &text);
    }
    if !survey.not_built.is_empty() {
        let names = list_truncated(&survey.not_built, NAMES_SHOWN);
        eprint_labelled("warning", &format!("not built, and so not guarded: {names}"));
    }
}

fn describe_api(api: &FoundApi) {
    let mut text = list_paths(&api.paths);
    if !api.excluded.is_empty() {
        text += &format!(" without {}", list_paths(&api.excluded));
    }
    text += match api.source {
        HeaderSource::Installed => ", which the build installs",
        HeaderSource::InstallRecipe => ", which the makefile's install commands name",
        HeaderSource::IncludeFolder => ", guessed from the folder's name; --api names others",
        HeaderSource::NamedExports => ", guessed since they name exports; --api names others",
        HeaderSource::SecondChoice => {
            ", guessed since they name exports, and the first choice declared none"
        }
    };
    eprint_labelled("headers", &text);
    if let Some(flags) = api.flags_as_text() {
        eprint_labelled("flags", if flags.is_empty() { "none are needed" } else { &flags });
    }
}

fn describe_script(script: &FoundScript) {
    let text = match script {
        FoundScript::Fits(path) => path.display().to_string(),
        FoundScript::Disagrees(path) => format!(
            "{0} is left out, since it disagrees with this build; \
             `symgate lint LIBRARY --version-script {0}` says how",
            path.display()
        ),
        FoundScript::Missing => "none was found; --version-script names it".to_owned(),
        FoundScript::Unversioned => return,
    };
    eprint_labelled("version script", &text);
}

fn list_paths(paths: &[PathBuf]) -> String {
    let names: Vec<String> = paths.iter().map(|path| path.display().to_string()).collect();
    list_truncated(&names, NAMES_SHOWN)
}

fn describe_baselines(baselines: &NewBaselines) {
    for baseline in &baselines.summaries {
        eprint_labelled("wrote", &describe_baseline(baseline));
        if baseline.exports == 0 {
            eprint_labelled(
                "warning",
                "it exports nothing, so nothing is guarded; build it with the options, or give it \
                 the Cargo `features`, that make its interface",
            );
        }
        for gap in &baseline.gaps {
            eprint_labelled(wording::gap_label(gap), &wording::gap(gap, NAMES_SHOWN));
        }
        if let Some(headers) = &baseline.headers {
            describe_headers(baseline, headers);
        }
    }
    note_passed_over(&baselines.passed_over);
    warn_of_unused_settings(&baselines.setting_uses);
    describe_reach(&baselines.summaries);
}

/// Only what holds for every library is promised.
fn describe_reach(baselines: &[BaselineSummary]) {
    let mut seen = vec!["exports that are removed or change their version"];
    let mut unseen = vec!["behaviour", "the bodies of inline functions and macros"];
    let mut headers = baselines.iter().map(|baseline| baseline.headers.as_ref());
    if baselines.iter().all(|baseline| baseline.typed_exports > 0) {
        seen.push("changed signatures and layouts");
    } else {
        unseen.push("signatures and layouts where there are no types");
    }
    if headers.all(|headers| headers.is_some_and(|it| it.read > 0 && it.unread.is_empty())) {
        seen.push("changed constants");
    } else {
        unseen.push("the constants of headers that --api does not name, or cannot compile");
    }
    eprint_labelled("the gate sees", &seen.join("; "));
    eprint_labelled("it does not see", &unseen.join("; "));
}

fn describe_workflow(workflow: &Workflow) {
    let path = workflow.path.display();
    eprint_labelled("wrote", &format!("{path}; compare its build steps with your own"));
    if let Some(pipeline) = workflow.included_by {
        eprint_labelled("to do", &format!("put `include: {path}` in {pipeline}"));
    }
    eprint_labelled(
        "to do",
        "set the CI variable SYMGATE_PACKAGE to the URL or path of symgate's wheel",
    );
}

fn describe_baseline(baseline: &BaselineSummary) -> String {
    let mut text =
        format!("{}: {}", baseline.path.display(), pluralize(baseline.exports, "export"));
    if baseline.typed_exports > 0 {
        text += &format!(", {} with types", baseline.typed_exports);
    } else if let Some(reason) = &baseline.untyped_because
        && baseline.exports > 0
    {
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
