//! `lint`: a library against versioning practice, its version script and the loader, and
//! `lint --fix`.

use std::path::{Path, PathBuf};

use super::Writes;
use super::dump::{Dump, read_in_full};
use crate::compare;
use crate::compare::pairing::{self, Pairing};
use crate::config::Options;
use crate::error::{Error, Result};
use crate::finding::{Comparison, Finding};
use crate::input::script::{read_editable_script, read_script};
use crate::input::{Input, InputReader};
use crate::model::Library;
use crate::policy::{Policy, Scope};
use crate::read::Detail;
use crate::report::{self, Report, ReportKind, Section};
use crate::script::lint::{self, LintInput};
use crate::script::{Script, fix, saved_text};

/// The files that `lint` looks at, all read.
pub struct Lint {
    options: Options,
    reader: InputReader,
    input: Input,
    /// Files of a folder or package that could not be read.
    errors: Vec<Error>,
    /// What has shipped of each library. Without it, every node has.
    shipped: Vec<Option<Library>>,
    script: Option<ScriptFile>,
}

struct ScriptFile {
    path: PathBuf,
    script: Script,
}

/// An edit of a version script.
pub struct FixPlan {
    pub writes: Writes,
    /// The edit as a unified diff.
    pub diff: String,
}

impl Lint {
    pub fn open(
        library: &Path,
        version_script: Option<&Path>,
        baseline: Option<&Path>,
        options: Options,
    ) -> Result<Self> {
        let reader = InputReader::new(&options.read)?;
        let Dump { input, errors } = read_in_full(reader.open(library)?, &reader)?;
        let shipped = match baseline {
            Some(path) => read_shipped(path, &input)?,
            None => Vec::new(),
        };
        let script = match version_script {
            Some(path) => Some(ScriptFile {
                path: path.to_owned(),
                script: read_script(path, options.read.arch.as_deref())?,
            }),
            None => None,
        };
        Ok(Self { options, reader, input, errors, shipped, script })
    }

    pub fn has_unread_files(&self) -> bool {
        !self.errors.is_empty()
    }

    pub fn report(&self) -> Report {
        let policy = Policy::of_levels(self.options.policy.levels.clone());
        let script = self.script.as_ref().map(|file| &file.script);
        let mut sections = Vec::new();
        for (index, library) in self.input.loaded().enumerate() {
            let source = &self.input.libraries[index];
            let dependencies = self.reader.dependencies(&self.input, source, library, &[]);
            let mut findings =
                lint_library(library, script, self.shipped(index), &dependencies, &self.options);
            findings.extend(compare::loader::lint(&library.abi));
            let mut comparison = Comparison::named(source.name());
            policy.apply(findings, &Scope::Build { release: None }, &mut comparison);
            sections.push(Section { comparison, new: source.label.clone(), ..Section::default() });
        }
        Report {
            sections,
            errors: self.errors.clone(),
            kind: ReportKind::Lint,
            ..Report::default()
        }
    }

    /// The edit that puts new exports into `node`, or into the next one; `None` if there are none.
    pub fn plan_fix(&self, node: Option<&str>) -> Result<Option<FixPlan>> {
        let (Some(ScriptFile { path, .. }), Some(library)) =
            (&self.script, self.input.loaded().next())
        else {
            return Ok(None);
        };
        let script = read_editable_script(path)?;
        let private_nodes = &self.options.read.declarations.private_nodes;
        let shipped = self.shipped(0).map(|library| &library.abi);
        let fixed = fix::fix(&script, &library.abi, shipped, node, private_nodes)
            .map_err(|error| error.in_file(path.display()))?;
        let Some(fixed) = fixed else { return Ok(None) };

        let label = path.display().to_string();
        let [before, after] = [&script.text, &fixed].map(|text| saved_text::to_bytes(text));
        let shown = [&before, &after].map(|bytes| String::from_utf8_lossy(bytes));
        let diff = report::unified_diff(&label, &shown[0], &label, &shown[1]);
        let mut writes = Writes::default();
        writes.add(path.clone(), after);
        Ok(Some(FixPlan { writes, diff }))
    }

    fn shipped(&self, index: usize) -> Option<&Library> {
        self.shipped.get(index)?.as_ref()
    }
}

/// For each library of `input`, the same one in the baseline at `path`.
fn read_shipped(path: &Path, input: &Input) -> Result<Vec<Option<Library>>> {
    let reader = InputReader::plain(Detail::Symbols)?;
    let mut baseline = reader.open(path)?;
    reader.read_all(&mut baseline)?;
    // A listing that names no library may be of any.
    if let [only] = &baseline.libraries[..]
        && only.identity.name.is_none()
    {
        return Ok(vec![baseline.loaded_at(0).cloned(); input.libraries.len()]);
    }
    let mut shipped = vec![None; input.libraries.len()];
    for pairing in pairing::pair(&baseline.identities(), &input.identities()) {
        if let Pairing::Both { old, new } = pairing {
            shipped[new] = baseline.loaded_at(old).cloned();
        }
    }
    if shipped.iter().all(Option::is_none) {
        return Err(Error::new(format!("it has no library of {}", input.label))
            .in_file(&baseline.label)
            .help("give --baseline the baseline or last release of what is linted"));
    }
    Ok(shipped)
}

pub(super) fn lint_library(
    library: &Library,
    script: Option<&Script>,
    shipped: Option<&Library>,
    dependencies: &[Library],
    options: &Options,
) -> Vec<Finding> {
    lint::lint(&LintInput {
        library,
        script: script.map(|script| &script.abi),
        baseline: shipped.map(|library| &library.abi),
        dependencies,
        private_nodes: &options.read.declarations.private_nodes,
        optional: &options.read.declarations.optional,
    })
}
