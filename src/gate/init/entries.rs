//! The entries under `libraries:` of a new config, and their baselines.

use std::path::{Path, PathBuf};

use super::request::InitRequest;
use super::summary::{BaselineSummary, summarize};
use crate::baseline;
use crate::config::{Options, Settings};
use crate::error::{Error, Result};
use crate::gate::Writes;
use crate::gate::dump::{Dump, read_in_full};
use crate::gate::project::{TARGET_PLACEHOLDER, for_target};
use crate::gate::targets::built_targets;
use crate::input::script::read_script;
use crate::input::survey::FoundLibrary;
use crate::input::{Input, InputLibrary, InputReader, PackageCache, files};
use crate::model::{Library, PassedOver, SettingUse};
use crate::names::{file_name, library_stem};
use crate::release::history;
use crate::release::timeline::Timelines;
use crate::yaml::scalar;

/// The most characters of a soname that go into the name of its baseline.
const NAME_LENGTH: usize = 100;

pub struct Entries<'a> {
    request: &'a InitRequest,
    timelines: Option<Timelines>,
    packages: PackageCache,
    /// The lines so far.
    pub text: String,
    /// The names that the libraries have taken.
    pub names: Vec<String>,
    pub baselines: NewBaselines,
}

#[derive(Default)]
pub struct NewBaselines {
    pub writes: Writes,
    pub summaries: Vec<BaselineSummary>,
    /// Files of a folder or package that could not be read, and are left out.
    pub errors: Vec<Error>,
    pub passed_over: Vec<PassedOver>,
    pub setting_uses: Vec<SettingUse>,
}

/// How an input is read, and what its entries say of that.
pub struct Reading<'a> {
    pub settings: Settings,
    pub version_script: Option<&'a Path>,
    /// The lines that each entry ends with.
    pub own_settings: &'a str,
}

/// What becomes one library of the config: one file's library, or all slices of a universal binary.
struct Slices<'a> {
    source: &'a InputLibrary,
    libraries: Vec<&'a Library>,
}

impl<'a> Entries<'a> {
    pub fn new(request: &'a InitRequest) -> Result<Self> {
        Ok(Self {
            request,
            timelines: request.history.as_deref().map(read_history).transpose()?,
            packages: PackageCache::default(),
            text: String::new(),
            names: Vec::new(),
            baselines: NewBaselines::default(),
        })
    }

    /// The paths that the user gave.
    pub fn add_named(&mut self, paths: &[PathBuf], reading: &Reading) -> Result<()> {
        // A reader keeps what it has learned of the headers, so all but templates share one.
        let mut shared = None;
        for path in paths {
            if path.to_string_lossy().contains(TARGET_PLACEHOLDER) {
                self.add_targets(path, reading)?;
                continue;
            }
            let reader = match &shared {
                Some(reader) => reader,
                None => shared.insert(self.reader(reading, None)?),
            };
            self.add_input(path, reader, reading)?;
        }
        Ok(())
    }

    pub fn add_found(&mut self, found: &FoundLibrary, reading: &Reading) -> Result<()> {
        let input = self.read(&found.file, &self.reader(reading, None)?)?;
        let Some(source) = input.libraries.first() else { return Ok(()) };
        let slices = Slices { source, libraries: input.loaded().collect() };
        let Some(package) = &found.cargo else {
            return self.add_entry(&slices, &found.lasting_path, None, reading);
        };
        let name = self.start_entry(package);
        self.add_key("cargo", package);
        if let Some(feature) = &found.feature {
            self.text += &format!("    features: [{}]\n", scalar(feature));
        }
        self.end_with_baseline(&name, &slices, reading)
    }

    fn reader(&self, reading: &Reading, target: Option<&str>) -> Result<InputReader> {
        let options = Options::new(for_target(reading.settings.clone(), target))?;
        InputReader::sharing(&options.read, &self.packages)
    }

    fn read(&mut self, path: &Path, reader: &InputReader) -> Result<Input> {
        let input = reader.open(path)?;
        if !path.is_file() && !path.is_dir() {
            return Err(Error::new("`check` could not read this again")
                .in_file(path.display())
                .help("give a file or a folder"));
        }
        let Dump { mut input, errors } = read_in_full(input, reader)?;
        self.baselines.errors.extend(errors);
        self.baselines.passed_over.append(&mut input.passed_over);
        self.set_history(&mut input)?;
        Ok(input)
    }

    fn add_input(&mut self, path: &Path, reader: &InputReader, reading: &Reading) -> Result<()> {
        let input = self.read(path, reader)?;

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
                    self.add_entry(slices, &unversioned_link(file, soname), None, reading)?;
                }
                _ if input.is_collection || entries.len() > 1 => {
                    self.add_entry(slices, path, Some(soname), reading)?;
                }
                _ => self.add_entry(slices, path, None, reading)?,
            }
        }
        Ok(())
    }

    fn set_history(&self, input: &mut Input) -> Result<()> {
        for library in input.loaded_mut() {
            history::forget(library);
        }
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
    fn add_targets(&mut self, template: &Path, reading: &Reading) -> Result<()> {
        let text = template.to_string_lossy();
        let mut name = None;
        for target in built_targets(&text, &|path| PathBuf::from(path))? {
            let path = PathBuf::from(text.replace(TARGET_PLACEHOLDER, &target));
            let input = self.read(&path, &self.reader(reading, Some(&target))?)?;
            let Some(source) = input.libraries.first() else { continue };
            let name = name.get_or_insert_with(|| self.start_entry(library_stem(source.name())));
            let slices = Slices { source, libraries: input.loaded().collect() };
            self.add_baseline(&slices, &format!("baselines/{target}/{name}.yaml"))?;
        }
        let Some(name) = name else {
            return Err(Error::new("it names no library").in_file(template.display()));
        };
        self.add_key("path", &self.request.spell_path(template));
        self.end_entry(&format!("baselines/{TARGET_PLACEHOLDER}/{name}.yaml"), reading)
    }

    /// `soname` picks the library out of what is at `path`.
    fn add_entry(
        &mut self,
        slices: &Slices,
        path: &Path,
        soname: Option<&str>,
        reading: &Reading,
    ) -> Result<()> {
        let name = self.start_entry(library_stem(slices.source.name()));
        self.add_key("path", &self.request.spell_path(path));
        if let Some(soname) = soname {
            self.add_key("library", soname);
        }
        self.end_with_baseline(&name, slices, reading)
    }

    /// For an entry with one baseline.
    fn end_with_baseline(&mut self, name: &str, slices: &Slices, reading: &Reading) -> Result<()> {
        let baseline = format!("baselines/{name}.yaml");
        self.add_baseline(slices, &baseline)?;
        self.end_entry(&baseline, reading)
    }

    fn add_baseline(&mut self, slices: &Slices, baseline: &str) -> Result<()> {
        for library in &slices.libraries {
            baseline::require_sound(library, &slices.source.label)?;
            self.baselines.setting_uses.extend_from_slice(&library.evidence.settings);
        }
        let baseline_path = self.request.config.with_file_name(baseline);
        let mut summary = summarize(&baseline_path, slices.libraries[0]);
        if self.request.settings.symbols_only == Some(true) {
            summary.untyped_because = None;
        }
        self.baselines.summaries.push(summary);
        self.baselines.writes.add(baseline_path, baseline::write(slices.libraries.iter().copied()));
        Ok(())
    }

    /// Returns the name that the entry gets, which no other has.
    fn start_entry(&mut self, wanted: &str) -> String {
        let stem = safe_file_name(wanted);
        let mut name = stem.clone();
        let mut number = 1;
        while self.names.contains(&name) {
            number += 1;
            name = format!("{stem}-{number}");
        }
        self.names.push(name.clone());
        self.text += &format!("  {}:\n", scalar(&name));
        name
    }

    fn end_entry(&mut self, baseline: &str, reading: &Reading) -> Result<()> {
        self.add_key("baseline", baseline);
        if let Some(script) = reading.version_script {
            // Read only so that a wrong path fails now, and not in the first check.
            read_script(script, None)?;
            self.add_key("version-script", &self.request.spell_path(script));
        }
        for line in reading.own_settings.lines() {
            self.text += &format!("    {line}\n");
        }
        Ok(())
    }

    fn add_key(&mut self, key: &str, value: &str) {
        self.text += &format!("    {key}: {}\n", scalar(value));
    }
}

fn read_history(path: &Path) -> Result<Timelines> {
    serde_json::from_str(&files::read_text(path)?).map_err(|error| {
        Error::new(error)
            .in_file(path.display())
            .help("write it with `symgate history --format json`")
    })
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
