//! `history`: each release against the one before.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Observer;
use super::baseline_file::Baseline;
use super::checker::{Checker, Mode, PairResult};
use super::diff::OpenInput;
use super::project::{ConfiguredLibrary, Project, Selection};
use super::targets::targets_with_baseline;
use crate::config::{Options, Settings};
use crate::error::{Error, Result};
use crate::heuristics::tag_series::foreign_tags;
use crate::input::git::Repository;
use crate::input::{Input, InputReader};
use crate::model::Abi;
use crate::names::{ReleaseNumber, library_stem};
use crate::read::Detail;
use crate::release::history;
use crate::release::timeline::{Step, Timeline, Timelines};
use crate::report::history::step_of;
use crate::text::list_truncated;

/// In the paths of headers and debug info, it stands for each release's own input.
const INPUT_PLACEHOLDER: &str = "{input}";

#[derive(Clone)]
pub struct LabelledInput {
    pub label: String,
    pub path: PathBuf,
}

/// The inputs are in the order of their release. `library` is the only one that is wanted.
pub fn of_inputs(
    inputs: &[LabelledInput],
    library: Option<&str>,
    settings: &Settings,
    observer: &dyn Observer,
) -> Result<Timelines> {
    let mut labels = FxHashSet::default();
    if let Some(repeated) = inputs.iter().find(|input| !labels.insert(&input.label)) {
        return Err(Error::settings(format!("two inputs have the label {}", repeated.label)));
    }
    let mut recorder = Recorder::new(&Options::new(settings.clone())?, observer)?;
    observer.comparison_started(inputs.len());
    for LabelledInput { label, path } in inputs {
        let options = Options::new(for_input(settings.clone(), path))?;
        let mut opened = OpenInput::open(path, &options.read)?;
        // A release may lack the library.
        if let Some(name) = library
            && opened.input.select(name).is_err()
        {
            opened.input.libraries.clear();
        }
        opened.reader.read_all(&mut opened.input)?;
        recorder.add(label, opened)?;
        observer.library_compared();
    }
    observer.comparison_finished();
    if let (Some(name), []) = (library, &recorder.timelines[..]) {
        return Err(Error::settings(format!("no release has the library {name}")));
    }
    Ok(Timelines { libraries: recorder.timelines })
}

fn for_input(mut settings: Settings, input: &Path) -> Settings {
    let Settings { api, headers, debug, lib_dir, .. } = &mut settings;
    for path in [api, headers, debug, lib_dir].into_iter().flatten() {
        if let Some(text) = path.to_str() {
            *path = text.replace(INPUT_PLACEHOLDER, &input.to_string_lossy()).into();
        }
    }
    settings
}

/// From the baselines at the version tags of the repository.
pub fn of_tags(selection: &Selection, observer: &dyn Observer) -> Result<Timelines> {
    let project = Project::find(selection)?;
    let Some(repository) = Repository::holding(&project.path)? else {
        return Err(Error::settings("the config is in no git repository")
            .help("name the releases: symgate history 1.0=OLD 1.1=NEW"));
    };
    let all_tags = repository.version_tags()?;
    if repository.is_shallow() {
        observer.warning("the clone is shallow, and may lack tags");
    }

    let mut timelines = Timelines::default();
    for library in project.select(&selection.names)? {
        let tags = tags_of(library.name, &all_tags, &repository, observer);
        let targets = match &selection.target {
            Some(target) => vec![Some(target.clone())],
            None => targets_with_baseline(library)?,
        };
        for target in targets {
            let tagged = TaggedLibrary { repository: &repository, tags: &tags, library, target };
            timelines.libraries.extend(tagged.timelines(selection, observer)?);
        }
    }
    if timelines.libraries.is_empty() {
        return Err(Error::new("no version tag has a baseline").help(
            "run `git fetch --tags`, or name the releases: symgate history 1.0=OLD 1.1=NEW",
        ));
    }
    Ok(timelines)
}

/// One for each release.
fn tags_of(
    library: &str,
    all: &[(ReleaseNumber, String)],
    repository: &Repository,
    observer: &dyn Observer,
) -> Vec<(ReleaseNumber, String)> {
    let foreign = foreign_tags(all, library, &|later, earlier| {
        let both = repository.tagged(later).zip(repository.tagged(earlier));
        both.is_some_and(|(later, earlier)| later.descends_from(&earlier))
    });
    if !foreign.is_empty() {
        let tags = list_truncated(&foreign, 5);
        observer.warning(&format!("the tags {tags} do not look like releases of {library}"));
    }
    let foreign = FxHashSet::from_iter(foreign);
    let mut tags = all.to_vec();
    tags.retain(|(_, tag)| !foreign.contains(tag.as_str()));
    tags.dedup_by(|a, b| a.0 == b.0);
    tags
}

struct TaggedLibrary<'a> {
    repository: &'a Repository,
    tags: &'a [(ReleaseNumber, String)],
    library: ConfiguredLibrary<'a>,
    target: Option<String>,
}

impl TaggedLibrary<'_> {
    fn timelines(&self, selection: &Selection, observer: &dyn Observer) -> Result<Vec<Timeline>> {
        let options = self.library.options(self.target.as_deref(), selection)?;
        let path = self.library.baseline_path(self.target.as_deref());
        let mut recorder = Recorder::new(&options, observer)?;
        let mut lacking = Vec::new();
        for (number, tag) in self.tags {
            let Some(revision) = self.repository.tagged(tag) else { continue };
            let Some(text) = revision.text_of(&path)? else {
                lacking.push(tag);
                continue;
            };
            let input = Baseline::parse(revision.label(&path), text, &options)?.input;
            let reader = recorder.plain_reader.clone();
            recorder.add(&number.to_string(), OpenInput { input, reader })?;
        }
        if !lacking.is_empty() {
            let tags = list_truncated(&lacking, 5);
            observer.warning(&format!("{} is not in the tags {tags}", path.display()));
        }
        if let Some(target) = &self.target {
            for timeline in &mut recorder.timelines {
                timeline.name += &format!(" for {target}");
            }
        }
        Ok(recorder.timelines)
    }
}

/// Keeps only the last release in memory.
struct Recorder {
    checker: Checker<'static>,
    plain_reader: Arc<InputReader>,
    timelines: Vec<Timeline>,
    /// With the position in `timelines` of each of its libraries.
    last: Option<(OpenInput, Vec<usize>)>,
}

/// Progress is counted in releases, and not in the libraries of each.
struct Silent;

impl Observer for Silent {}

impl Recorder {
    fn new(options: &Options, observer: &dyn Observer) -> Result<Self> {
        let plain_reader = Arc::new(InputReader::plain(Detail::Symbols)?);
        let checker = Checker::new(options, &plain_reader, Mode::new(observer))?;
        let checker = checker.with_mode(Mode::new(&Silent));
        Ok(Self { checker, plain_reader, timelines: Vec::new(), last: None })
    }

    /// All libraries of `new` have been read.
    fn add(&mut self, release: &str, mut new: OpenInput) -> Result<()> {
        new.input.loaded_mut().for_each(history::forget);
        let mut new_lines = vec![None; new.input.libraries.len()];
        if let Some((old, old_lines)) = self.last.take() {
            let results = self.checker.compare_all(old.side(), new.side());
            let mut results = results.into_iter().collect::<Result<Vec<PairResult>>>()?;
            // A library goes on in its own timeline, and not in that of a copy for newer CPUs.
            results.sort_by_key(|result| {
                let index = result.pairing.old_index();
                index.is_some_and(|index| old.input.libraries[index].identity.is_for_newer_cpus())
            });
            let mut continued = FxHashSet::default();
            for PairResult { pairing, section } in results {
                let Some(old_index) = pairing.old_index() else { continue };
                let mut line = old_lines[old_index];
                // A copy that comes branches off.
                if !continued.insert(old_index) {
                    let name = self.timelines[line].name.clone();
                    line = self.timelines.len();
                    self.timelines.push(Timeline { name, ..Timeline::default() });
                }
                if let Some(new_index) = pairing.new_index() {
                    new_lines[new_index].get_or_insert(line);
                }
                let new_abi = pairing.new_index().and_then(|index| abi_at(&new.input, index));
                let step = step_of(release, &section);
                self.timelines[line].add(step, abi_at(&old.input, old_index), new_abi);
            }
        }
        let mut lines = Vec::new();
        for (index, line) in new_lines.into_iter().enumerate() {
            lines.push(line.unwrap_or_else(|| self.begin(release, &new.input, index)));
        }
        self.last = Some((new, lines));
        Ok(())
    }

    /// Returns the position of its timeline, which is new unless the library has come back.
    fn begin(&mut self, release: &str, input: &Input, index: usize) -> usize {
        let name = library_stem(input.libraries[index].name());
        let former = self.timelines.iter().position(|timeline| {
            timeline.name == name && timeline.releases.last().is_some_and(|it| it.soname.is_none())
        });
        let line = former.unwrap_or(self.timelines.len());
        if former.is_none() {
            self.timelines.push(Timeline { name: name.to_owned(), ..Timeline::default() });
        }
        let step = Step { release: release.to_owned(), ..Step::default() };
        self.timelines[line].add(step, None, abi_at(input, index));
        line
    }
}

fn abi_at(input: &Input, index: usize) -> Option<&Abi> {
    Some(&input.loaded_at(index)?.abi)
}
