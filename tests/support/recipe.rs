//! Builds that are done once, and then kept in `target/tmp/builds`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

use super::tools;

/// Source files, and the commands that build them.
///
/// The recipe and the versions of its tools are the key of the cache, so no change to a test or to
/// a runner can meet a stale build.
#[derive(Default, Hash)]
pub struct Recipe {
    /// The text of each file, by its path in the build's folder.
    pub files: BTreeMap<String, String>,
    /// The commands, in order.
    pub steps: Vec<Step>,
}

/// One run of a compiler.
#[derive(Hash)]
pub struct Step {
    folder: String,
    program: String,
    arguments: Vec<String>,
    may_be_rejected: bool,
}

impl Recipe {
    /// The folder that holds the finished build. Tests share it, so they must not write to it.
    pub fn build(&self) -> Result<PathBuf> {
        let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("builds");
        fs::create_dir_all(&cache)?;
        // Only a hash, so that no path in a report can pass for a name that a test looks for.
        let folder = cache.join(self.key()?);

        // The lock keeps out other threads and processes, and the system frees it if we are killed.
        let lock = File::create(folder.with_extension("lock"))?;
        lock.lock()?;
        let stamp = folder.join("finished");
        if !stamp.exists() {
            self.build_afresh(&folder)?;
            File::create(stamp)?;
        }
        Ok(folder)
    }

    /// The first compiler, linker or standard library of the recipe that is not installed.
    pub fn missing_tool(&self) -> Option<String> {
        let mut needed = self.tools();
        if self.steps.iter().flat_map(|step| &step.arguments).any(|flag| flag == "-stdlib=libc++") {
            needed.insert(tools::LIBCXX.to_owned());
        }
        needed.into_iter().find(|tool| !tools::is_installed(tool))
    }

    /// The compilers, and the linkers that are asked for by name.
    fn tools(&self) -> BTreeSet<String> {
        let mut tools = BTreeSet::new();
        for step in &self.steps {
            tools.insert(step.program.clone());
            for argument in &step.arguments {
                if let Some(linker) = argument.strip_prefix("-fuse-ld=") {
                    tools.insert(format!("ld.{linker}"));
                }
            }
        }
        tools
    }

    fn key(&self) -> Result<String> {
        let mut hasher = DefaultHasher::new();
        self.hash(&mut hasher);
        for tool in self.tools() {
            tools::version(&tool)?.hash(&mut hasher);
        }
        Ok(format!("{:016x}", hasher.finish()))
    }

    fn build_afresh(&self, folder: &Path) -> Result<()> {
        // Whatever is there was left by a build that failed or was interrupted.
        if folder.exists() {
            fs::remove_dir_all(folder)?;
        }
        for (name, text) in &self.files {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::write(path, text)?;
        }
        for step in &self.steps {
            step.run(folder)?;
        }
        Ok(())
    }
}

impl Step {
    /// A run of `program` in a subfolder of the build, which may be `.`.
    pub fn new(folder: &str, program: &str) -> Self {
        Self {
            folder: folder.to_owned(),
            program: program.to_owned(),
            arguments: Vec::new(),
            may_be_rejected: false,
        }
    }

    /// Appends an argument.
    pub fn arg(&mut self, argument: impl Into<String>) -> &mut Self {
        self.arguments.push(argument.into());
        self
    }

    /// Appends arguments.
    pub fn args(&mut self, arguments: impl IntoIterator<Item = impl Into<String>>) -> &mut Self {
        self.arguments.extend(arguments.into_iter().map(Into::into));
        self
    }

    /// Lets the build go on, without this step's output, if the compiler reports an error.
    pub fn allow_rejection(&mut self) {
        self.may_be_rejected = true;
    }

    fn run(&self, build: &Path) -> Result<()> {
        let output = Command::new(&self.program)
            .args(&self.arguments)
            .current_dir(build.join(&self.folder))
            .output()
            .with_context(|| format!("cannot run {}", self.program))?;
        // A compiler that was killed has rejected nothing, and that must not be cached.
        let was_rejected = output.status.code() == Some(1);
        if output.status.success() || (was_rejected && self.may_be_rejected) {
            return Ok(());
        }
        let errors = String::from_utf8_lossy(&output.stderr);
        bail!("$ {} {}\n{errors}{}", self.program, self.arguments.join(" "), output.status)
    }
}
