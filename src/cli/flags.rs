//! Groups of flags that several commands share. Those that are also keys of the config come from
//! the table in `config::settings`.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use clap::{Args, ValueEnum};

use super::output::{eprint_errors, print, stdout_style};
use crate::config::{JudgingFlags, Settings};
use crate::error::{Error, Result};
use crate::finding::Rule;
use crate::gate::{Selection, places};
use crate::input::files;
use crate::policy::Action;
use crate::report::{self, Format, Report, Style};
use crate::timings;

#[derive(Args)]
pub struct ProjectFlags {
    /// The config [default: symgate.yaml, here or in a folder above]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// What {target} stands for in the config's paths [default: each that was built]
    #[arg(long)]
    target: Option<String>,
}

impl ProjectFlags {
    pub fn selection(&self, names: &[String], settings: Settings) -> Selection {
        let Self { config, target } = self;
        Selection {
            config: config.clone(),
            names: names.to_vec(),
            target: target.clone(),
            settings,
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Judging")]
pub struct LevelFlags {
    /// Report a rule's findings as compatible
    #[arg(long, value_name = "RULE", value_parser = Rule::named)]
    allow: Vec<Rule>,
    /// Report a rule's findings as warnings
    #[arg(long, value_name = "RULE", value_parser = Rule::named)]
    warn: Vec<Rule>,
    /// Fail on a rule's findings
    #[arg(long, value_name = "RULE", value_parser = Rule::named)]
    deny: Vec<Rule>,
}

impl LevelFlags {
    /// Where two flags name one rule, the stricter wins.
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        settings.rules.extend(self.allow.iter().map(|&rule| (rule, Action::Allow)));
        settings.rules.extend(self.warn.iter().map(|&rule| (rule, Action::Warn)));
        settings.rules.extend(self.deny.iter().map(|&rule| (rule, Action::Deny)));
        settings
    }
}

#[derive(Args)]
pub struct PolicyFlags {
    #[command(flatten)]
    levels: LevelFlags,
    #[command(flatten)]
    judging: JudgingFlags,
}

impl PolicyFlags {
    pub fn settings(&self) -> Settings {
        self.levels.settings().with(self.judging.settings())
    }
}

#[derive(Args)]
#[command(next_help_heading = "Reporting")]
pub struct ReportFlags {
    /// The format of the report on standard output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Also write a report to a file, as in html=abi.html
    #[arg(long = "report", value_name = "FORMAT=FILE", value_parser = ReportFile::parse)]
    files: Vec<ReportFile>,
    /// List every finding and symbol, with a waiver to paste for each failure
    #[arg(long)]
    all: bool,
    #[arg(skip)]
    has_printed: AtomicBool,
}

#[derive(Clone)]
struct ReportFile {
    format: Format,
    path: PathBuf,
}

impl ReportFile {
    fn parse(text: &str) -> Result<Self, &'static str> {
        let Some((format, path)) = text.split_once('=').filter(|(_, path)| !path.is_empty()) else {
            return Err("expected FORMAT=FILE");
        };
        match Format::from_str(format, true) {
            Ok(format) => Ok(Self { format, path: path.into() }),
            Err(_) => {
                Err("the formats are text, json, diff, markdown, github, sarif, junit and html")
            }
        }
    }
}

impl ReportFlags {
    /// Only the report files of a command line that cannot be parsed.
    pub fn among(arguments: &[String]) -> Self {
        let mut files = Vec::new();
        for pair in arguments.windows(2) {
            let value = if pair[0] == "--report" {
                Some(&*pair[1])
            } else {
                pair[1].strip_prefix("--report=")
            };
            files.extend(value.and_then(|value| ReportFile::parse(value).ok()));
        }
        Self { format: Format::Text, files, all: false, has_printed: AtomicBool::new(false) }
    }

    pub fn wants(&self, format: Format) -> bool {
        self.format == format || self.files.iter().any(|file| file.format == format)
    }

    /// Prints the report, and writes the report files.
    pub fn emit(&self, report: &mut Report) -> Result<()> {
        // Only annotations need the files as the repository names them.
        if self.wants(Format::Github) || self.wants(Format::Sarif) {
            places::locate(report);
        }
        self.emit_with(report, |format, style| report::render(report, format, style))
    }

    /// Prints what `render` gives, and writes the report files.
    pub fn emit_with(
        &self,
        report: &Report,
        render: impl FnOnce(Format, Style) -> String,
    ) -> Result<()> {
        eprint_errors(&report.errors);
        timings::time("write report", || {
            self.has_printed.store(true, Ordering::Relaxed);
            print(&render(self.format, Style { all: self.all, ..stdout_style() }))?;
            for file in &self.files {
                self.write_file(file, report)?;
            }
            self.write_step_summary(report)
        })
    }

    /// Passes on the outcome of a command. An error first takes the place of every report, so that
    /// none of an earlier run is left to show a pass.
    pub fn cover<T>(&self, outcome: Result<T>) -> Result<T> {
        let Err(error) = &outcome else { return outcome };
        let report = Report { errors: vec![error.clone()], ..Report::default() };
        // The first error is the one to tell, so further ones are dropped.
        if !self.has_printed.load(Ordering::Relaxed)
            && !matches!(self.format, Format::Text | Format::Diff)
        {
            let _ = print(&report::render(&report, self.format, Style::default()));
        }
        for file in &self.files {
            let _ = self.write_file(file, &report);
        }
        let _ = self.write_step_summary(&report);
        outcome
    }

    fn write_file(&self, file: &ReportFile, report: &Report) -> Result<()> {
        let mut text = String::new();
        // On a terminal, these two formats leave errors to standard error.
        if matches!(file.format, Format::Text | Format::Diff) {
            text.extend(report.errors.iter().map(|error| format!("error: {error}\n")));
        }
        text += &report::render(report, file.format, Style { all: self.all, colour: false });
        files::write_output(&file.path, text)
    }

    fn write_step_summary(&self, report: &Report) -> Result<()> {
        match std::env::var_os("GITHUB_STEP_SUMMARY") {
            Some(path) if self.wants(Format::Github) && !path.is_empty() => {
                append_step_summary(Path::new(&path), report)
            }
            _ => Ok(()),
        }
    }
}

fn append_step_summary(path: &Path, report: &Report) -> Result<()> {
    let text = report::render(report, Format::Markdown, Style::default());
    let file = File::options().create(true).append(true).open(path);
    file.and_then(|mut file| file.write_all(text.as_bytes()))
        .map_err(|error| Error::io("write it", path, error))
}
