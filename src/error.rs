//! The one error type: where, why, and what to do about it.

use std::fmt;
use std::path::Path;

use crate::model::text::printable;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Bad arguments or input. Its text names the file, the line and the cause.
#[derive(Debug, Clone)]
pub struct Error(Box<Parts>);

#[derive(Debug, Clone)]
struct Parts {
    file: Option<String>,
    line: Option<usize>,
    cause: String,
    help: Option<String>,
}

impl Error {
    pub(crate) fn new(cause: impl fmt::Display) -> Self {
        Self(Box::new(Parts { file: None, line: None, cause: cause.to_string(), help: None }))
    }

    pub(crate) fn io(action: &str, path: &Path, error: &std::io::Error) -> Self {
        Self::new(format!("cannot {action}: {error}")).in_file(path.display())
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
        let Parts { file, line, cause, help } = &*self.0;
        match (file, line) {
            (Some(file), Some(line)) => write!(f, "{}:{line}: ", printable(file))?,
            (Some(file), None) => write!(f, "{}: ", printable(file))?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        f.write_str(&printable(cause))?;
        match help {
            Some(help) => write!(f, "\n  help: {}", printable(help)),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Error {}

impl From<object::Error> for Error {
    fn from(error: object::Error) -> Self {
        damaged(error)
    }
}

/// A binary or an archive whose structure does not hold together.
pub(crate) fn damaged(cause: impl fmt::Display) -> Error {
    Error::new(format!("the file is cut or damaged: {cause}")).help("build or fetch it again")
}
