//! `symgate lint`

use std::path::{Path, PathBuf};

use clap::Args;

use super::options::{Levels, Reading};
use super::output::{Reporting, print, say};
use crate::compare::lint::{self, Subject};
use crate::compare::{Comparison, Finding, next_node};
use crate::error::{Error, Result};
use crate::input::{Input, Loader, Member, files};
use crate::model::{Library, Symbol};
use crate::policy::{self, Settings};
use crate::read::listing::script::{self, Block};
use crate::read::{Detail, paste};
use crate::report::{self, Format, Report, Section, dump::script_entry};

#[derive(Args)]
pub struct Arguments {
    /// A library, or a folder or package of them
    library: PathBuf,
    /// The version script that it was linked with
    #[arg(long, value_name = "FILE")]
    version_script: Option<PathBuf>,
    /// Its baseline or last release, which tells what has shipped [default: all of its nodes]
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Put new exports into a new node of the script, and show the diff
    #[arg(long, requires = "version_script")]
    fix: bool,
    /// The name of that node [default: the next in the library's pattern]
    #[arg(long, value_name = "NAME", requires = "fix")]
    node: Option<String>,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    levels: Levels,
    #[command(flatten)]
    reading: Reading,
}

pub struct Script {
    /// With the line breaks that it was saved with.
    text: String,
    blocks: Vec<Block>,
    pub library: Library,
}

/// A library, with where it came from.
pub struct Linted<'a> {
    pub loader: &'a Loader,
    pub input: &'a Input,
    pub member: &'a Member,
    pub library: &'a Library,
}

impl Linted<'_> {
    pub fn findings(
        &self,
        script: Option<&Library>,
        baseline: Option<&Library>,
        settings: &Settings,
    ) -> Vec<Finding> {
        let dependencies = self.loader.dependencies(self.input, self.member, self.library, &[]);
        let private_nodes = &settings.private_nodes();
        lint::lint(&Subject {
            library: self.library,
            script,
            baseline,
            dependencies: &dependencies,
            private_nodes,
        })
    }
}

pub fn read_script(path: &Path) -> Result<Script> {
    let read = || {
        let bytes = files::read(path)?;
        let verbatim = std::str::from_utf8(&bytes)
            .ok()
            .filter(|text| !text.starts_with('\u{feff}') && !text.contains('\0'));
        let text = verbatim.map_or_else(
            || paste::decode(&bytes).map(|text| text.into_owned()),
            |text| Ok(text.to_owned()),
        )?;
        crate::yaml::check_merged(&text)?;
        let blocks = script::parse(&text)?;
        Ok(Script {
            library: script::library(&blocks, path.display().to_string().into()),
            blocks,
            text,
        })
    };
    read().map_err(|error: Error| error.in_file(path.display()))
}

pub fn run(arguments: &Arguments) -> Result<u8> {
    let settings = arguments.reading.settings().with(arguments.levels.settings());
    let loader = Loader::new(&settings)?;
    let mut input = loader.open(&arguments.library)?;
    let errors = std::mem::take(&mut input.errors).into_iter().map(|(_, error)| error).collect();
    loader.read_all(&mut input)?;
    let mut shipped_loader = Loader::new(&Settings::default())?;
    shipped_loader.detail = Detail::Symbols;
    let shipped =
        arguments.baseline.as_deref().map(|path| shipped_loader.open(path)).transpose()?;
    let baseline = shipped.as_ref().and_then(|input| input.libraries().next());
    let script = arguments.version_script.as_deref().map(read_script).transpose()?;

    if let (true, Some(path), Some(script), Some(library)) =
        (arguments.fix, &arguments.version_script, &script, input.libraries().next())
        && let Some(fixed) = fix(script, library, baseline, arguments.node.as_deref(), &settings)
            .map_err(|e| e.in_file(path.display()))?
    {
        let label = path.display().to_string();
        let diff = report::unified_diff([&script.text, &fixed], [&label, &label]);
        files::replace(&[(path.canonicalize().unwrap_or(path.clone()), fixed)])?;
        print(&diff)?;
        say("link the library again, and lint it once more");
        return Ok(0);
    }
    let section = |(member, library): (&Member, &Library)| {
        let linted = Linted { loader: &loader, input: &input, member, library };
        let mut findings =
            linted.findings(script.as_ref().map(|script| &script.library), baseline, &settings);
        policy::set_levels(&mut findings, &settings);
        policy::sort(&mut findings);
        let comparison =
            Comparison { library: member.name().to_owned(), findings, ..Comparison::default() };
        Section { comparison, new: member.label.clone(), ..Section::default() }
    };
    let sections = input.members.iter().zip(input.libraries()).map(section).collect();
    let report = Report { sections, errors, subject: report::Subject::Lint };
    if arguments.reporting.wants(Format::Diff) {
        return Err(Error::new("lint has no two baselines to show a diff of")
            .help("--fix shows the change to the script"));
    }
    arguments.reporting.emit(&report)?;
    if arguments.fix {
        say(
            "--fix found no new export to move; with --baseline FILE it also moves those that were added to shipped nodes",
        );
    }
    Ok(report.exit_code())
}

/// The script with the library's new exports in a node that has not shipped; `None` if there are
/// none. All other text stays as it is.
fn fix(
    script: &Script,
    library: &Library,
    baseline: Option<&Library>,
    name: Option<&str>,
    settings: &Settings,
) -> Result<Option<String>> {
    let private = settings.private_nodes();
    let is_new = |symbol: &&Symbol| match (symbol.node(), baseline) {
        (None, _) => {
            script.library.versions_of(&symbol.name).is_empty()
                && baseline.is_none_or(|b| b.versions_of(&symbol.name).is_empty())
        }
        (Some(node), Some(baseline)) => {
            baseline.node(node).is_some_and(|node| !node.unreleased)
                && !private.contains(node)
                && baseline.versions_of(&symbol.name).is_empty()
        }
        (Some(_), None) => false,
    };
    let mut fresh: Vec<&str> =
        library.interface().filter(is_new).map(|symbol| &*symbol.name).collect();
    fresh.dedup();
    if fresh.is_empty() {
        return Ok(None);
    }
    let last = script
        .blocks
        .iter()
        .filter_map(|block| block.name.as_ref())
        .rfind(|node| !private.contains(node));
    let last = last.ok_or_else(|| {
        Error::new("it has no named node, so a new one cannot follow").help("name its node first")
    })?;
    let name = name
        .map(str::to_owned)
        .or_else(|| next_node(&script.library, baseline, &private))
        .unwrap_or_default();

    let newline = if script.text.contains("\r\n") { "\r\n" } else { "\n" };
    let entries = || script.blocks.iter().flat_map(|block| &block.entries);
    let indent = entries()
        .map(|entry| line_start(&script.text, entry.span.start))
        .find(|start| !start.is_empty() && start.trim().is_empty());
    let lines: String = fresh
        .iter()
        .map(|name| {
            format!(
                "{}{}{newline}",
                indent.unwrap_or("    "),
                script_entry(name, true, false).trim()
            )
        })
        .collect();
    let mut edits = removals(script, &fresh);
    let existing = script.blocks.iter().find(|block| block.name.as_deref() == Some(&name));
    match existing.map(|block| {
        block.entries.iter().rfind(|entry| !entry.pattern.local && !entry.pattern.demangled)
    }) {
        Some(Some(entry)) => {
            edits.push((entry.span.end..entry.span.end, format!("{newline}{}", lines.trim_end())))
        }
        Some(None) => {
            return Err(Error::new(format!("the node {name} lists no name to put new ones after"))
                .help("name another with --node"));
        }
        None => {
            let label = script
                .text
                .find("global:")
                .map(|at| line_start(&script.text, at))
                .filter(|start| start.trim().is_empty());
            let gap =
                if script.text.ends_with('\n') { newline.to_owned() } else { newline.repeat(2) };
            let block = format!(
                "{gap}{name} {{{newline}{}global:{newline}{lines}}} {last};{newline}",
                label.unwrap_or("  ")
            );
            edits.push((script.text.len()..script.text.len(), block));
        }
    }
    edits.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
    let mut text = script.text.clone();
    edits.into_iter().for_each(|(span, replacement)| text.replace_range(span, &replacement));
    script::parse(&text).map(|_| Some(text))
}

/// What stands before a position on its line.
fn line_start(text: &str, at: usize) -> &str {
    text[..at].rsplit('\n').next().unwrap_or_default()
}

/// Takes names out of the nodes that list them, each with its line if nothing else is on it.
fn removals(script: &Script, names: &[&str]) -> Vec<(std::ops::Range<usize>, String)> {
    let text = &script.text;
    let mut edits = Vec::new();
    for block in &script.blocks {
        let global: Vec<_> = block.entries.iter().filter(|entry| !entry.pattern.local).collect();
        let moved: Vec<_> =
            global.iter().filter(|entry| names.contains(&&*entry.pattern.text)).collect();
        let mut spans: Vec<_> = moved.iter().map(|entry| entry.span.clone()).collect();
        // ld refuses a label with nothing under it.
        if let Some(first) = moved.first().filter(|_| moved.len() == global.len()) {
            spans.extend(
                text[..first.span.start]
                    .trim_end()
                    .strip_suffix("global:")
                    .map(|before| before.len()..before.len() + "global:".len()),
            );
        }
        for span in spans {
            let (before, after) = (
                line_start(text, span.start),
                text[span.end..].split_inclusive('\n').next().unwrap_or_default(),
            );
            let is_alone = before.trim().is_empty() && after.trim().is_empty();
            edits.push((
                if is_alone { span.start - before.len()..span.end + after.len() } else { span },
                String::new(),
            ));
        }
    }
    edits
}
