//! Loading inputs, and comparing two.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::report::{Report, Warnings};
use crate::baseline;
use crate::config::{self, Settings};
use crate::error::Error;
use crate::gate::Project;
use crate::gate::diff::{self, DiffRequest, OpenInput};
use crate::input::cargo;

/// Reads what `symgate diff` takes on either side: a shared library, a listing, a baseline, a
/// folder, a package, or `REV:path` for a file in git. [`Options`] reads with settings.
pub fn load(path: impl AsRef<Path>) -> Result<Input, Error> {
    Options::new().load(path)
}

/// Finds what programs built against `old` meet when they run on `new`. Load both with the same
/// [`Options`], as the command does: a type that is `opaque` on one side only looks changed.
/// Levels, waivers and suppressions are taken from those of `new`.
///
/// A break is a finding in the report. An error means that there is no report, as for libraries
/// that were built for different machines.
pub fn compare(old: &Input, new: &Input) -> Result<Report, Error> {
    let request = DiffRequest { keeps_baseline_texts: true, ..DiffRequest::default() };
    let warnings = Warnings::default();
    let mut old_copy = OpenInput::clone(&old.opened);
    let mut new_copy = OpenInput::clone(&new.opened);
    let report = diff::diff(&mut old_copy, &mut new_copy, &new.options, &request, &warnings)?;
    Ok(Report::new(report, warnings))
}

/// Has cargo build a package's `cdylib` with the debug info that its types need, and returns the
/// library's path. `folder` is any folder of the workspace. Cargo's own errors and warnings go to
/// standard error.
pub fn build_cdylib(folder: impl AsRef<Path>, package: &str) -> Result<PathBuf, Error> {
    cargo::build_cdylib(folder.as_ref(), cargo::CargoBuild { package, ..Default::default() })
}

/// One library, or all those of a folder, a package or a baseline.
///
/// The libraries of a folder are read when they are needed, so their files have to stay in place.
#[derive(Clone)]
#[non_exhaustive]
pub struct Input {
    opened: Arc<OpenInput>,
    options: config::Options,
}

impl Input {
    /// The soname of each library in it, or its file's name if it has none.
    pub fn library_names(&self) -> impl Iterator<Item = &str> {
        self.opened.input.libraries.iter().map(|library| library.name())
    }

    /// The text of its baseline, as `symgate dump` writes it.
    ///
    /// It is an error if the baseline would guard less than is there: if a file could not be read,
    /// a listing is cut, or debug info is damaged. A library with no debug info at all gives a
    /// baseline of its symbols.
    pub fn baseline(&self) -> Result<String, Error> {
        let mut input = self.opened.input.clone();
        self.opened.reader.read_all(&mut input)?;
        for (source, library) in input.libraries.iter().zip(input.loaded()) {
            baseline::require_sound(library, &source.label)?;
        }
        Ok(baseline::write(input.loaded()))
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input").field("path", &self.opened.input.label).finish_non_exhaustive()
    }
}

/// Settings for [loading](Options::load) an input. Each method is the flag of the same name, and
/// a config gives all the others.
///
/// ```no_run
/// let options = symgate::Options::new().headers("include").opaque("tide_cache");
/// let library = options.load("build/libtide.so")?;
/// # Ok::<(), symgate::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Options {
    settings: Settings,
}

impl Options {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// The settings at the top level of a `symgate.yaml`, as `symgate diff --config` takes them.
    /// Those under `libraries` are for [`Gate`](crate::Gate).
    pub fn from_config(path: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self { settings: Project::open(path.as_ref())?.shared_settings() })
    }

    /// Adds public headers to compile: a header, a folder, a wildcard or a development package.
    /// Loading then runs the system's C compiler.
    #[must_use]
    pub fn api(mut self, path: impl Into<PathBuf>) -> Self {
        self.settings.api.push(path.into());
        self
    }

    /// Adds a folder or a file of public headers, which are not compiled. Only types that they
    /// define are compared behind pointers.
    #[must_use]
    pub fn headers(mut self, path: impl Into<PathBuf>) -> Self {
        self.settings.headers.push(path.into());
        self
    }

    /// Adds a folder, a package or a file with separate debug info.
    #[must_use]
    pub fn debug(mut self, path: impl Into<PathBuf>) -> Self {
        self.settings.debug.push(path.into());
        self
    }

    /// Adds a type that programs only hold pointers to. Wildcards are allowed.
    #[must_use]
    pub fn opaque(mut self, name: impl Into<String>) -> Self {
        self.settings.opaque.push(name.into());
        self
    }

    /// Whether types are neither read nor compared.
    #[must_use]
    pub fn symbols_only(mut self, symbols_only: bool) -> Self {
        self.settings.symbols_only = Some(symbols_only);
        self
    }

    /// Reads an input as [`load`] does, with these settings.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Input, Error> {
        let options = config::Options::new(self.settings.clone())?;
        let opened = Arc::new(OpenInput::open(path.as_ref(), &options.read)?);
        Ok(Input { opened, options })
    }
}
