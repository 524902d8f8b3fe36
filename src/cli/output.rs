//! Standard output and standard error.

use std::io::{self, Write};
use std::path::Path;

use crate::error::{Error, ErrorKind, Result};
use crate::input::files;
use crate::report::{self, Format, Report, Style};
use crate::text::printable;

/// A closed pipe is no error: the exit status must stay the verdict's.
pub fn print(text: &str) -> Result<()> {
    let mut out = io::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot write the output: {error}")).with_kind(ErrorKind::Io))
        }
        _ => Ok(()),
    }
}

/// For a command with `--output`.
pub fn print_or_write(output: Option<&Path>, text: String) -> Result<()> {
    match output {
        Some(path) => files::write_output(path, text),
        None => print(&text),
    }
}

/// The report as text, for a command that offers no other format.
pub fn print_report(report: &Report) -> Result<()> {
    eprint_errors(&report.errors);
    print(&report::render(report, Format::Text, stdout_style()))
}

/// With colour if standard output is a terminal, or the environment asks for it.
pub fn stdout_style() -> Style {
    let colour = anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
    Style { colour, ..Style::default() }
}

/// Standard error may be closed too, which `eprintln!` would panic on.
pub fn eprint_line(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// A message with text from an input in it.
pub fn eprint_labelled(label: &str, text: &str) {
    eprint_line(&format!("{label}: {}", printable(text)));
}

pub fn eprint_errors(errors: &[Error]) {
    for error in errors {
        eprint_line(&format!("error: {error}"));
    }
}
