//! Compares two inputs under given settings: what `diff`, `check`, `accept` and `release` share.

use std::borrow::Cow;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::prelude::*;
use semver::Version;

use super::output::tell;
use crate::compare::{self, Comparison, Finding, Options, Rule, set};
use crate::error::{Error, Result};
use crate::input::{Input, InputLibrary, InputReader, files};
use crate::model::Library;
use crate::names::{NameSet, file_name, library_stem};
use crate::policy::abignore::{Scene, Suppressions};
use crate::policy::usage::Users;
use crate::policy::{self, Settings, Waivers, advice};
use crate::report::Section;
use crate::{baseline, read};

pub struct Judge {
    pub settings: Settings,
    pub waivers: Waivers,
    suppressions: Suppressions,
    users: Users,
    /// The release being made, at which waivers may expire.
    pub release: Option<Version>,
    pub allows_other_targets: bool,
    pub keeps_texts: bool,
}

#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub input: &'a Input,
    pub loader: &'a InputReader,
}

/// One library's result, with its index among the members of each side that has it.
pub struct Judged {
    pub old: Option<usize>,
    pub new: Option<usize>,
    pub section: Section,
}

impl Judged {
    pub fn findings(&self) -> &[Finding] {
        &self.section.comparison.findings
    }
}

impl Judge {
    pub fn new(settings: Settings, loader: &InputReader) -> Result<Self> {
        let mut suppressions = Suppressions::default();
        for path in &settings.suppressions {
            suppressions.add(&path.display().to_string(), &files::read_text(path)?)?;
        }
        suppressions.unsupported.iter().for_each(|what| tell("warning", what));
        let mut users = Users::default();
        for path in &settings.used_by {
            let bytes = (!path.is_dir()).then(|| files::read(path)).transpose()?;
            match bytes.filter(|bytes| !read::is_binary(bytes)) {
                None => users.programs.extend(loader.programs(path)?),
                Some(bytes) => {
                    let profile = read::text_cleanup::decode(&bytes)
                        .and_then(|text| read::usage::read(&text));
                    users.profiles.push((
                        path.display().to_string(),
                        profile.map_err(|e| e.in_file(path.display()))?,
                    ));
                }
            }
        }
        if settings.only_used && users.programs.is_empty() {
            return Err(Error::settings("--only-used needs programs, given with --used-by")
                .help("a profile cannot show that a symbol is unused"));
        }
        let today = jiff::tz::Offset::UTC.to_datetime(jiff::Timestamp::now()).date();
        let waivers = Waivers::new(&settings.waivers, today);
        Ok(Self {
            settings,
            waivers,
            suppressions,
            users,
            release: None,
            allows_other_targets: false,
            keeps_texts: false,
        })
    }

    /// Compares the libraries that belong together. One that cannot be read gives an error in
    /// place of its result.
    pub fn compare_all(&self, old: Side, new: Side) -> Vec<Result<Judged>> {
        let identities = |side: Side| {
            side.input.libraries.iter().map(|m| m.identity.clone()).collect::<Vec<_>>()
        };
        let mut pairs = set::pair(&identities(old), &identities(new));
        // A library whose file could not be read has not been removed or added.
        let is_unread = |side: Side, other: &InputLibrary| {
            side.input
                .errors
                .iter()
                .any(|(file, _)| library_stem(file) == library_stem(other.name()))
        };
        pairs.retain(|pair| match *pair {
            (Some(index), None) => !is_unread(new, &old.input.libraries[index]),
            (None, Some(index)) => !is_unread(old, &new.input.libraries[index]),
            _ => true,
        });
        let progress = progress_bar(pairs.len());
        let judge = |&(was, is): &(Option<usize>, Option<usize>)| {
            let section = self.compare_pair(
                old,
                was.map(|i| &old.input.libraries[i]),
                new,
                is.map(|i| &new.input.libraries[i]),
            );
            progress.inc(1);
            Ok(Judged { old: was, new: is, section: section? })
        };
        let mut results: Vec<Result<Judged>> =
            pairs.par_iter().with_max_len(1).map(judge).collect();
        if results.len() > 1 {
            set::note_moves(
                &mut results
                    .iter_mut()
                    .flatten()
                    .map(|judged| &mut judged.section.comparison)
                    .collect::<Vec<_>>(),
            );
        }
        results
    }

    fn compare_pair(
        &self,
        old_side: Side,
        was: Option<&InputLibrary>,
        new_side: Side,
        is: Option<&InputLibrary>,
    ) -> Result<Section> {
        let old = was.map(|member| old_side.loader.library(member)).transpose()?;
        let new = is.map(|member| new_side.loader.library(member)).transpose()?;
        let mut comparison = match (&old, new.as_ref().zip(is)) {
            (Some(old), Some((new, member))) => {
                let dependencies = |sought: &[&str]| {
                    new_side.loader.dependencies(new_side.input, member, new, sought)
                };
                self.compare(old, new, &dependencies)
                    .map_err(|error| error.in_file(&member.label))?
            }
            (Some(old), None) => set::lone(old, Rule::LibraryRemoved),
            (None, new) => {
                new.map(|(new, _)| set::lone(new, Rule::LibraryAdded)).unwrap_or_default()
            }
        };
        let [old_label, new_label] =
            [was, is].map(|member| member.map(|m| m.label.clone()).unwrap_or_default());
        if let (Some(first), Some(last)) =
            (old.as_deref().or(new.as_deref()), new.as_deref().or(old.as_deref()))
        {
            if first.abi.name.is_none() && last.abi.name.is_none() {
                comparison.library =
                    file_name(if is.is_some() { &new_label } else { &old_label }).to_owned();
            }
            self.apply_settings(&mut comparison.findings, first);
            let scene = Scene {
                libraries: [first, last],
                file_names: [&old_label, &new_label].map(|label| file_name(label)),
            };
            self.suppressions.apply(&mut comparison.findings, &scene);
            self.users.mark(&mut comparison, first, self.settings.only_used);
        }
        policy::sort(&mut comparison.findings);
        let text = |side: &Option<Cow<Library>>| {
            side.as_deref().map(|library| baseline::write([library])).unwrap_or_default()
        };
        Ok(Section {
            advice: Some(advice::advise(&comparison, old.as_deref())),
            texts: self.keeps_texts.then(|| [text(&old), text(&new)]),
            comparison,
            old: old_label,
            new: new_label,
            baseline: None,
        })
    }

    fn compare(
        &self,
        old: &Library,
        new: &Library,
        dependencies: &(dyn Fn(&[&str]) -> Vec<Library> + Sync),
    ) -> Result<Comparison> {
        let (private_nodes, library_allocated) =
            (self.settings.private_nodes(), NameSet(self.settings.library_allocated.clone()));
        let symbols_only = self.settings.symbols_only;
        let relaxed_rules = &self.settings.relaxed_rules();
        let options = Options {
            private_nodes: &private_nodes,
            library_allocated: &library_allocated,
            symbols_only,
            relaxed_rules,
            dependencies,
        };
        match old.abi.target.as_ref().zip(new.abi.target.as_ref()).filter(|(was, is)| was != is) {
            None => Ok(compare::compare(old, new, &options)),
            Some((was, is)) if self.allows_other_targets => {
                let [old, new] = [old, new].map(names_only);
                let mut comparison = compare::compare(&old, &new, &Options { symbols_only: true, ..options });
                comparison.notes.push(format!("OLD is for {was} and NEW for {is}, so no program runs on both"));
                Ok(comparison)
            }
            Some((was, is)) => Err(Error::new(format!("it is built for {is}, and the other side for {was}")).help(
                "no program runs on both: keep a baseline for each machine with {target}, or compare only names with `diff --any-target`",
            )),
        }
    }

    /// Applies the levels and the waivers.
    pub fn apply_settings(&self, findings: &mut [Finding], old: &Library) {
        policy::set_levels(findings, &self.settings);
        self.waivers
            .apply(findings, self.release.clone().or_else(|| advice::last_release(old)).as_ref());
    }
}

/// What means the same on any machine.
fn names_only(library: &Library) -> Library {
    let mut library = library.clone();
    library.abi.requires = None;
    library.abi.symbols.iter_mut().for_each(|symbol| (symbol.size, symbol.writable) = (None, None));
    library
}

/// It is drawn only on a terminal.
fn progress_bar(libraries: usize) -> ProgressBar {
    if libraries < 8 {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("comparing {wide_bar} {pos}/{len} libraries");
    ProgressBar::new(libraries as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_finish(ProgressFinish::AndClear)
}
