//! `symgate needs`

use std::path::PathBuf;

use clap::Args;

use super::options::Levels;
use super::output::Reporting;
use super::project::Project;
use crate::compare::process::Process;
use crate::compare::{Comparison, Rule, needs};
use crate::error::{Error, Result};
use crate::input::{InputReader, files, load_order};
use crate::names::split_node;
use crate::policy;
use crate::read::Detail;
use crate::report::json::{Document, pretty};
use crate::report::{self, Format, Report, Section, Subject};

#[derive(Args)]
pub struct Arguments {
    /// A program or a library; it is read, never run
    program: PathBuf,
    /// Libraries, folders, sysroots, packages, baselines or listings that it is to load on
    #[arg(long, value_name = "INPUT", num_args = 1..)]
    against: Vec<PathBuf>,
    /// Fail if it requires a version above this one, such as GLIBC_2.28
    #[arg(long, value_name = "NODE")]
    max: Vec<String>,
    /// Take `max-requires` and `rules` from this config [default: symgate.yaml, if it is here]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    levels: Levels,
}

pub fn run(arguments: &Arguments) -> Result<u8> {
    let config = arguments
        .config
        .clone()
        .or(Some(PathBuf::from(super::project::CONFIG)).filter(|path| path.is_file()));
    let configured =
        config.as_deref().map(Project::open).transpose()?.map(|project| project.shared_settings());
    let mut settings = configured.unwrap_or_default().with(arguments.levels.settings());
    if !arguments.max.is_empty() {
        settings.max_requires = arguments.max.clone();
    }
    let is_node = |ceiling: &&String| matches!(split_node(ceiling), (family, number) if !family.is_empty() && !number.is_empty());
    if let Some(ceiling) = settings.max_requires.iter().find(|ceiling| !is_node(ceiling)) {
        return Err(
            Error::new(format!("`{ceiling}` is not a version node")).help("write it as GLIBC_2.28")
        );
    }
    let loader = InputReader::new(&crate::config::ReadOptions {
        detail: Detail::Imports,
        ..policy::Settings::default().read_options()
    })?;
    // Read first for its errors, which say more than that no program was found.
    files::read(&arguments.program)?;
    let program = loader.programs(&arguments.program)?.remove(0);
    let (name, needs) = (program.abi.label().to_owned(), needs::needs(&program));
    let mut comparison = Comparison {
        library: name.clone(),
        findings: needs::above(&program, &settings.max_requires),
        ..Comparison::default()
    };
    if !arguments.against.is_empty() {
        describe(
            &load_order::assemble(&loader, &arguments.program, program, &arguments.against)?,
            &mut comparison,
        );
    }
    policy::set_levels(&mut comparison.findings, &settings);
    policy::sort(&mut comparison.findings);

    let subject = if arguments.against.is_empty() { Subject::Lint } else { Subject::Program };
    let report = Report {
        sections: vec![Section { comparison, ..Section::default() }],
        subject,
        errors: Vec::new(),
    };
    let Reporting { format, all, .. } = arguments.reporting;
    let style = arguments.reporting.style();
    arguments.reporting.emit_as(&report, || match format {
        Format::Json => {
            let mut document = Document::of(&report, style);
            document.needs = Some(&needs);
            pretty(&document)
        }
        Format::Text if arguments.against.is_empty() && settings.max_requires.is_empty() => {
            report::needs::render(&name, &needs, all)
        }
        Format::Text => {
            report::needs::render(&name, &needs, all)
                + "\n"
                + &report::render(&report, format, style)
        }
        _ => report::render(&report, format, style),
    })?;
    Ok(report.exit_code())
}

fn describe(process: &Process, comparison: &mut Comparison) {
    let mut findings = process.check();
    let checked: Vec<&str> = process.modules[1..].iter().map(|(name, _)| &**name).collect();
    if checked.is_empty() {
        let unchecked =
            findings.iter_mut().filter(|finding| finding.rule == Rule::DependencyNotChecked);
        unchecked.for_each(|finding| finding.inconclusive = true);
    } else {
        comparison.compared.push(format!("its versions and symbols with {}", checked.join(", ")));
    }
    comparison.findings.append(&mut findings);
}
