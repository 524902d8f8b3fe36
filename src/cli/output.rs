//! Standard output, standard error and report files.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use crate::error::{Error, Result};
use crate::input::files;
use crate::report::{self, Format, Report, Style};
use crate::timings;

#[derive(Args, Default)]
#[command(next_help_heading = "Reporting")]
pub struct Reporting {
    /// The format of the report on standard output
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Also write a report to a file, as in html=abi.html
    #[arg(long, value_name = "FORMAT=FILE", value_parser = format_and_file)]
    report: Vec<(Format, PathBuf)>,
    /// List every finding and symbol, with a waiver to paste for each failure
    #[arg(long)]
    pub all: bool,
}

fn format_and_file(text: &str) -> Result<(Format, PathBuf), String> {
    let (format, file) =
        text.split_once('=').filter(|(_, file)| !file.is_empty()).ok_or("expected FORMAT=FILE")?;
    let known = "text, json, diff, markdown, github, sarif, junit and html";
    Ok((
        Format::from_str(format, true).map_err(|_| format!("the formats are {known}"))?,
        file.into(),
    ))
}

impl Reporting {
    pub fn wants(&self, format: Format) -> bool {
        self.format == format || self.report.iter().any(|(other, _)| *other == format)
    }

    pub fn style(&self) -> Style {
        let colour = anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
        Style { all: self.all, colour }
    }

    pub fn emit(&self, report: &Report) -> Result<()> {
        self.emit_as(report, || report::render(report, self.format, self.style()))
    }

    /// Writes the report files, and prints what `render` gives.
    pub fn emit_as(&self, report: &Report, render: impl FnOnce() -> String) -> Result<()> {
        report.errors.iter().for_each(|error| say(&format!("error: {error}")));
        timings::time("write report", || {
            print(&render())?;
            for (format, path) in &self.report {
                files::write_output(
                    path,
                    report::render(report, *format, Style { all: self.all, colour: false }),
                )?;
            }
            match std::env::var_os("GITHUB_STEP_SUMMARY") {
                Some(path) if self.wants(Format::Github) && !path.is_empty() => {
                    append_summary(Path::new(&path), report)
                }
                _ => Ok(()),
            }
        })
    }
}

fn append_summary(path: &Path, report: &Report) -> Result<()> {
    let text = report::render(report, Format::Markdown, Style::default());
    let file = std::fs::File::options().create(true).append(true).open(path);
    file.and_then(|mut file| file.write_all(text.as_bytes()))
        .map_err(|error| Error::io("write it", path, error))
}

/// A closed pipe is no error: the exit status must stay the verdict's.
pub fn print(text: &str) -> Result<()> {
    let mut out = io::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}

/// A line on standard error, which may be closed too.
pub fn say(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// A message with text from an input in it.
pub fn tell(label: &str, text: &str) {
    say(&format!("{label}: {}", crate::text::printable(text)));
}
