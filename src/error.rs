//! The one error type: where, why, and what to do about it.

use std::fmt;
use std::io;
use std::path::Path;
use std::sync::Arc;

use crate::text::printable;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Bad arguments or input. Its text names the file, the line and the cause.
#[derive(Clone)]
pub struct Error(Box<Parts>);

/// What went wrong, broadly.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file is not there, or could not be read or written.
    Io,
    /// An input is malformed, of no known format, or not fit for what was asked.
    Input,
    /// A binary or an archive is cut or damaged.
    Damaged,
    /// An input is past one of the limits on size and nesting.
    LimitExceeded,
    /// The config or an option is wrong.
    Settings,
    /// `git` or `cargo` could not be run, or failed.
    Tool,
}

#[derive(Debug, Clone)]
struct Parts {
    kind: ErrorKind,
    file: Option<String>,
    line: Option<usize>,
    message: String,
    help: Option<String>,
    io_error: Option<Arc<io::Error>>,
}

impl Error {
    /// What went wrong, broadly.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The file at fault, as it was named.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }

    /// The cause, without the file and the line.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What to do about it.
    pub fn hint(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// An error of the kind `Input`.
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Self(Box::new(Parts {
            kind: ErrorKind::Input,
            file: None,
            line: None,
            message: message.to_string(),
            help: None,
            io_error: None,
        }))
    }

    pub(crate) fn settings(message: impl fmt::Display) -> Self {
        Self::new(message).with_kind(ErrorKind::Settings)
    }

    pub(crate) fn tool(message: impl fmt::Display) -> Self {
        Self::new(message).with_kind(ErrorKind::Tool)
    }

    pub(crate) fn io(action: &str, path: &Path, source: io::Error) -> Self {
        let mut error = Self::new(format!("cannot {action}: {source}")).with_kind(ErrorKind::Io);
        error.0.io_error = Some(Arc::new(source));
        error.in_file(path.display())
    }

    pub(crate) fn with_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    /// The innermost file wins, so that a fault in an included file names that file.
    pub(crate) fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.0.file.get_or_insert_with(|| file.to_string());
        self
    }

    pub(crate) fn at_line(mut self, line: usize) -> Self {
        self.0.line.get_or_insert(line);
        self
    }

    pub(crate) fn help(mut self, help: impl fmt::Display) -> Self {
        self.0.help.get_or_insert_with(|| help.to_string());
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.file(), self.line()) {
            (Some(file), Some(line)) => write!(f, "{}:{line}: ", printable(file))?,
            (Some(file), None) => write!(f, "{}: ", printable(file))?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        f.write_str(&printable(self.message()))?;
        if let Some(help) = self.hint() {
            write!(f, "\n  help: {}", printable(help))?;
        }
        Ok(())
    }
}

/// As `Display`, since this is what a `main` or a test that returns the error prints.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        let source: &io::Error = self.0.io_error.as_ref()?;
        Some(source)
    }
}

impl From<object::Error> for Error {
    fn from(error: object::Error) -> Self {
        damaged(error)
    }
}

/// A binary or an archive whose structure does not hold together.
pub(crate) fn damaged(cause: impl fmt::Display) -> Error {
    Error::new(format!("the file is cut or damaged: {cause}"))
        .with_kind(ErrorKind::Damaged)
        .help("build or fetch it again")
}
