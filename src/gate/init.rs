//! `init`: a first config, and a baseline for each library in it.

use std::path::{Path, PathBuf};

use super::Writes;
use super::dump::{Dump, read_in_full};
use super::project::{Project, TARGET_PLACEHOLDER};
use super::targets::built_targets;
use crate::baseline;
use crate::compare::account::Account;
use crate::config::{self, Options, Settings};
use crate::error::{Error, Result};
use crate::finding::Gap;
use crate::input::script::read_script;
use crate::input::{Input, InputLibrary, InputReader, files, glob};
use crate::model::{HeaderEvidence, Library, NoTypes, PassedOver, Remark, SettingUse};
use crate::names::{file_name, library_stem};
use crate::release::history;
use crate::release::timeline::Timelines;
use crate::yaml::scalar;

const CONFIG_OPENING: &str = "\
# The libraries that `symgate check` guards. Paths are relative to this file.
format: 1
";
/// The most characters of a soname that go into the name of its baseline.
const NAME_LENGTH: usize = 100;

pub struct InitRequest {
    /// Libraries, listings, folders or packages.
    pub inputs: Vec<PathBuf>,
    pub version_script: Option<PathBuf>,
    /// The JSON of `symgate history`, from which the baselines take their releases.
    pub history: Option<PathBuf>,
    /// The config to write.
    pub config: PathBuf,
    /// Files that exist are replaced.
    pub force: bool,
    /// They are used, and written into the config.
    pub settings: Settings,
}

#[derive(Default)]
pub struct InitPlan {
    pub writes: Writes,
    pub baselines: Vec<BaselineSummary>,
    /// Files of a folder or package that could not be read, and are left out.
    pub errors: Vec<Error>,
    pub passed_over: Vec<PassedOver>,
    pub setting_uses: Vec<SettingUse>,
}

/// What a new baseline guards.
pub struct BaselineSummary {
    pub path: PathBuf,
    pub exports: usize,
    pub typed_exports: usize,
    /// `None` where no types were asked for.
    pub untyped_because: Option<NoTypes>,
    /// How many structs, unions and enums it has the insides of.
    pub definitions: usize,
    pub gaps: Vec<Gap>,
    /// `None` unless the headers were compiled.
    pub headers: Option<HeaderEvidence>,
    /// The exports that the headers do not offer.
    pub internal_exports: usize,
    pub constants: usize,
    pub remarks: Vec<Remark>,
}

pub fn plan(request: &InitRequest) -> Result<InitPlan> {
    let is_addition = !request.force && request.config.symlink_metadata().is_ok();
    let existing = if is_addition { Some(Project::open(&request.config)?) } else { None };
    let shared = existing.as_ref().map(Project::shared_settings).unwrap_or_default();
    let reader = InputReader::new(&Options::new(shared.with(request.settings.clone()))?.read)?;
    let settings = request.settings.reading_keys_as_yaml(&|path| request.spell_path(path));
    let mut planner = Planner {
        request,
        entries: String::new(),
        // The libraries that are there keep their settings.
        own_settings: if is_addition { &settings } else { "" },
        names: Vec::new(),
        timelines: request.history.as_deref().map(read_history).transpose()?,
        plan: InitPlan::default(),
    };
    for path in &request.inputs {
        if path.to_string_lossy().contains(TARGET_PLACEHOLDER) {
            planner.add_targets(path, &reader)?;
        } else {
            planner.add_input(path, &reader)?;
        }
    }
    let Planner { mut plan, entries, names, .. } = planner;
    let is_listed = existing.is_some_and(|project| {
        names.iter().any(|name| project.config.libraries.contains_key(name))
    });
    let present = plan.writes.paths().rfind(|path| path.symlink_metadata().is_ok());
    if let Some(path) = is_listed.then_some(&*request.config).or(present)
        && !request.force
    {
        return Err(Error::new("it exists already, with a library of this name")
            .in_file(path.display())
            .help("update its baseline with `symgate accept`, or start over with --force"));
    }
    let config = if is_addition {
        config::with_libraries(&files::read_text(&request.config)?, &entries)
            .map_err(|error| error.in_file(request.config.display()))?
    } else {
        format!("{CONFIG_OPENING}{settings}libraries:\n{entries}")
    };
    plan.writes.add(request.config.clone(), config);
    Ok(plan)
}

fn read_history(path: &Path) -> Result<Timelines> {
    serde_json::from_str(&files::read_text(path)?).map_err(|error| {
        Error::new(error)
            .in_file(path.display())
            .help("write it with `symgate history --format json`")
    })
}

struct Planner<'a> {
    request: &'a InitRequest,
    /// The lines under `libraries:` so far.
    entries: String,
    /// The lines that each entry ends with.
    own_settings: &'a str,
    /// The names that the config's libraries have taken.
    names: Vec<String>,
    timelines: Option<Timelines>,
    plan: InitPlan,
}

/// What becomes one library of the config: one file's library, or all slices of a universal binary.
struct Slices<'a> {
    source: &'a InputLibrary,
    libraries: Vec<&'a Library>,
}

impl Planner<'_> {
    fn add_input(&mut self, path: &Path, reader: &InputReader) -> Result<()> {
        let input = reader.open(path)?;
        if !path.is_file() && !path.is_dir() {
            return Err(Error::new("`check` could not read this again")
                .in_file(path.display())
                .help("give a file or a folder"));
        }
        let Dump { mut input, errors } = read_in_full(input, reader)?;
        self.plan.errors.extend(errors);
        self.plan.passed_over.append(&mut input.passed_over);
        self.set_history(&mut input)?;

        let mut entries: Vec<Slices> = Vec::new();
        for (source, library) in input.libraries.iter().zip(input.loaded()) {
            // In a package, an entry takes all libraries of its name.
            let namesake = entries.iter_mut().find(|entry| {
                entry.source.name() == source.name() && entry.source.path() == source.path()
            });
            match namesake {
                Some(entry) => entry.libraries.push(library),
                None => entries.push(Slices { source, libraries: vec![library] }),
            }
        }
        for slices in &entries {
            let soname = slices.source.name();
            match slices.source.path() {
                Some(file) if input.is_collection => {
                    self.add_entry(slices, &unversioned_link(file, soname), None)?;
                }
                _ if input.is_collection || entries.len() > 1 => {
                    self.add_entry(slices, path, Some(soname))?;
                }
                _ => self.add_entry(slices, path, None)?,
            }
        }
        Ok(())
    }

    fn set_history(&self, input: &mut Input) -> Result<()> {
        input.loaded_mut().for_each(history::forget);
        let Some(timelines) = &self.timelines else { return Ok(()) };
        let label = input.label.clone();
        let mut has_any = false;
        for library in input.loaded_mut() {
            if let Some(timeline) = timelines.ending_in(library.abi.label()) {
                timeline.date(library).map_err(|error| error.in_file(&label))?;
                has_any = true;
            }
        }
        if has_any {
            return Ok(());
        }
        Err(Error::new("no library of the history has its soname in the last release")
            .in_file(label)
            .help("under a new soname nothing has shipped, so leave out --history"))
    }

    /// One entry, with a baseline for each target that is built.
    fn add_targets(&mut self, template: &Path, reader: &InputReader) -> Result<()> {
        let text = template.to_string_lossy();
        let mut name = None;
        for target in built_targets(&text, &|path| PathBuf::from(path))? {
            let path = PathBuf::from(text.replace(TARGET_PLACEHOLDER, &target));
            let Dump { mut input, errors } = read_in_full(reader.open(&path)?, reader)?;
            self.plan.errors.extend(errors);
            self.set_history(&mut input)?;
            let Some(source) = input.libraries.first() else { continue };
            let name = name.get_or_insert_with(|| self.unique_name(source.name()));
            let slices = Slices { source, libraries: input.loaded().collect() };
            self.add_baseline(&slices, &format!("baselines/{target}/{name}.yaml"))?;
        }
        let Some(name) = name else {
            return Err(Error::new("it names no library").in_file(template.display()));
        };
        self.add_keys(&name, template, None, &format!("baselines/{TARGET_PLACEHOLDER}/{name}.yaml"))
    }

    /// `soname` picks the library out of what is at `path`.
    fn add_entry(&mut self, slices: &Slices, path: &Path, soname: Option<&str>) -> Result<()> {
        let name = self.unique_name(slices.source.name());
        let baseline = format!("baselines/{name}.yaml");
        self.add_baseline(slices, &baseline)?;
        self.add_keys(&name, path, soname, &baseline)
    }

    fn add_baseline(&mut self, slices: &Slices, baseline: &str) -> Result<()> {
        for library in &slices.libraries {
            baseline::require_sound(library, &slices.source.label)?;
            self.plan.setting_uses.extend_from_slice(&library.evidence.settings);
        }
        let baseline_path = self.request.config.with_file_name(baseline);
        let mut summary = summarize(&baseline_path, slices.libraries[0]);
        if self.request.settings.symbols_only == Some(true) {
            summary.untyped_because = None;
        }
        self.plan.baselines.push(summary);
        self.plan.writes.add(baseline_path, baseline::write(slices.libraries.iter().copied()));
        Ok(())
    }

    fn add_keys(
        &mut self,
        name: &str,
        path: &Path,
        soname: Option<&str>,
        baseline: &str,
    ) -> Result<()> {
        self.entries += &format!("  {}:\n", scalar(name));
        self.add_key("path", &self.request.spell_path(path));
        if let Some(soname) = soname {
            self.add_key("library", soname);
        }
        self.add_key("baseline", baseline);
        if let Some(script) = &self.request.version_script {
            // Read only so that a wrong path fails now, and not in the first check.
            read_script(script, None)?;
            self.add_key("version-script", &self.request.spell_path(script));
        }
        for line in self.own_settings.lines() {
            self.entries += &format!("    {line}\n");
        }
        Ok(())
    }

    fn add_key(&mut self, key: &str, value: &str) {
        self.entries += &format!("    {key}: {}\n", scalar(value));
    }

    fn unique_name(&mut self, soname: &str) -> String {
        let stem = safe_file_name(library_stem(soname));
        let mut name = stem.clone();
        let mut number = 1;
        while self.names.contains(&name) {
            number += 1;
            name = format!("{stem}-{number}");
        }
        self.names.push(name.clone());
        name
    }
}

impl InitRequest {
    /// A path as the config has it. One that the user gave as absolute stays so outside the
    /// project.
    fn spell_path(&self, path: &Path) -> String {
        let relative = glob::relative_to(path, files::folder_of(&self.config));
        if path.is_absolute() && relative.starts_with("..") {
            path.display().to_string()
        } else if relative.as_os_str().is_empty() {
            ".".to_owned()
        } else {
            relative.display().to_string()
        }
    }
}

fn summarize(path: &Path, library: &Library) -> BaselineSummary {
    let abi = &library.abi;
    let account = if abi.has_types() { Account::of_library(abi) } else { Account::default() };
    BaselineSummary {
        path: path.to_owned(),
        exports: abi.interface().count(),
        typed_exports: account.typed_exports,
        untyped_because: library.evidence.untyped_because.clone(),
        definitions: account.compared.len(),
        gaps: account.into_gaps(),
        headers: library.evidence.headers.clone(),
        internal_exports: abi.interface().filter(|symbol| symbol.internal.is_some()).count(),
        constants: abi.api.as_ref().map_or(0, |api| api.constants.len()),
        remarks: library.evidence.remarks.clone(),
    }
}

/// A soname can hold anything, such as a slash.
fn safe_file_name(stem: &str) -> String {
    let mut name = String::new();
    for character in stem.chars().take(NAME_LENGTH) {
        let is_safe = character.is_ascii_alphanumeric() || "_-+.".contains(character);
        name.push(if is_safe { character } else { '_' });
    }
    match name.trim_matches(['.', '-']) {
        "" => "library".to_owned(),
        trimmed => trimmed.to_owned(),
    }
}

/// A link such as `libtide.so` still leads to the library once its version has changed.
fn unversioned_link(file: &Path, soname: &str) -> PathBuf {
    let soname = file_name(soname);
    let unversioned = match soname.split_once(".so.") {
        Some((stem, _)) => format!("{stem}.so"),
        None => soname.to_owned(),
    };
    for name in [&unversioned, soname] {
        let link = file.with_file_name(name);
        if link.canonicalize().ok() == file.canonicalize().ok() {
            return link;
        }
    }
    file.to_owned()
}
