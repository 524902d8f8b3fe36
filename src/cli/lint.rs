//! `symgate lint`

use std::path::PathBuf;

use clap::Args;

use super::fix::fix;
use super::options::{Levels, Reading};
use super::output::{Reporting, print, say};
use crate::compare::lint::{self, Subject};
use crate::compare::{Comparison, Finding};
use crate::error::{Error, Result};
use crate::input::script::read_script;
use crate::input::{Input, InputLibrary, InputReader, files};
use crate::model::Library;
use crate::policy::{self, Settings};
use crate::report::{self, Format, Report, Section};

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

/// A library, with where it came from.
pub struct Linted<'a> {
    pub loader: &'a InputReader,
    pub input: &'a Input,
    pub member: &'a InputLibrary,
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

pub fn run(arguments: &Arguments) -> Result<u8> {
    let settings = arguments.reading.settings().with(arguments.levels.settings());
    let loader = InputReader::new(&settings.read_options())?;
    let mut input = loader.open(&arguments.library)?;
    let errors = std::mem::take(&mut input.errors).into_iter().map(|(_, error)| error).collect();
    loader.read_all(&mut input)?;
    let shipped_loader =
        InputReader::new(&Settings { symbols_only: true, ..Settings::default() }.read_options())?;
    let shipped =
        arguments.baseline.as_deref().map(|path| shipped_loader.open(path)).transpose()?;
    let baseline = shipped.as_ref().and_then(|input| input.loaded().next());
    let script = arguments.version_script.as_deref().map(read_script).transpose()?;

    if let (true, Some(path), Some(script), Some(library)) =
        (arguments.fix, &arguments.version_script, &script, input.loaded().next())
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
    let section = |(member, library): (&InputLibrary, &Library)| {
        let linted = Linted { loader: &loader, input: &input, member, library };
        let mut findings =
            linted.findings(script.as_ref().map(|script| &script.library), baseline, &settings);
        policy::set_levels(&mut findings, &settings);
        policy::sort(&mut findings);
        let comparison =
            Comparison { library: member.name().to_owned(), findings, ..Comparison::default() };
        Section { comparison, new: member.label.clone(), ..Section::default() }
    };
    let sections = input.libraries.iter().zip(input.loaded()).map(section).collect();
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
