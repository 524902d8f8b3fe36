//! Times symgate beside its peers, and prints the rows of a Markdown table.

mod generated;
mod measure;
mod settings;
mod table;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};
use clap::Args;

use self::generated::Growth;
use self::measure::{Figures, Measurement, Meter};
use self::settings::Load;
use self::table::Row;
use crate::workspace::{self, cargo, target_folder};

#[derive(Args)]
pub struct Arguments {
    /// A folder of pairs, each a folder with old.lib and new.lib and perhaps old.debug and
    /// new.debug, or the headers old.api and new.api. Each may be a package or a folder of them
    /// [default: generate libraries, and measure growth]
    folder: Option<PathBuf>,
    /// Only these pairs
    names: Vec<String>,
    /// How many runs each median is taken over
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    /// Seconds after which a command is stopped
    #[arg(long, default_value_t = 60)]
    timeout: u64,
}

struct Bench {
    symgate: PathBuf,
    meter: Meter,
}

struct Pair {
    old: Library,
    new: Library,
}

struct Library {
    file: PathBuf,
    /// The folder of its separate debug files.
    debug: Option<PathBuf>,
    /// Its public header, or the folder of them.
    api: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    workspace::run(cargo().args(["build", "--release", "--quiet"]))?;
    let bench = Bench {
        symgate: target_folder().join("release/symgate"),
        meter: Meter { runs: arguments.runs.into(), timeout: arguments.timeout },
    };
    table::print_header();
    let Some(folder) = &arguments.folder else {
        bench.generated_pairs()?;
        return bench.generated_settings();
    };
    let mut names = arguments.names.clone();
    if names.is_empty() {
        names = names_of_pairs(folder)?;
    }
    for name in names {
        bench.real_pair(&name, &Pair::in_folder(&folder.join(&name))?)?;
    }
    Ok(())
}

fn names_of_pairs(folder: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in folder.read_dir().with_context(|| format!("cannot read {}", folder.display()))? {
        let entry = entry?;
        if entry.path().join("old.lib").exists() {
            names.push(entry.file_name().to_string_lossy().into_owned());
        }
    }
    names.sort();
    Ok(names)
}

impl Bench {
    fn real_pair(&self, name: &str, pair: &Pair) -> Result<()> {
        if pair.old.is_packaged() {
            Row::new(&format!("`diff` {name}"), self.diff(pair)?).print_alone();
            return Ok(());
        }
        if let (Some(old_api), Some(new_api)) = (&pair.old.api, &pair.new.api) {
            return self.pair_with_headers(name, pair, old_api, new_api);
        }
        let work = format!("`diff` {name}");
        let diff = self.diff(pair)?;
        Row::new(&work, diff).print("abidiff", &self.abidiff(pair)?);

        let project = tempfile::tempdir()?;
        let config = project.path().join("symgate.yaml");
        let mut init = self.symgate("init");
        init.arg(&pair.new.file).arg("--config").arg(&config).args(pair.new.debug_flag("--debug"));
        let has_types = String::from_utf8_lossy(&init.output()?.stderr).contains("with types");
        if !has_types {
            let mut nm = Command::new("nm");
            nm.arg("-D").arg(&pair.old.file).arg(&pair.new.file);
            Row::new(&work, diff).print("nm -D", &self.meter.measure(&nm)?);
            return Ok(());
        }

        self.dump(name, &pair.new)?;
        self.read_xml(name, &pair.new)?;
        let check = self.figures(self.symgate("check").arg("--config").arg(&config))?;
        Row::new(&format!("`check` {name}"), check).print("its `diff`", &Measurement::Done(diff));
        Ok(())
    }

    fn pair_with_headers(
        &self,
        name: &str,
        pair: &Pair,
        old_api: &Path,
        new_api: &Path,
    ) -> Result<()> {
        let mut abicheck = Command::new("abicheck");
        abicheck.arg("compare").arg(&pair.old.file).arg(&pair.new.file);
        abicheck.arg("-H").arg(format!("old={}", old_api.display()));
        abicheck.arg("-H").arg(format!("new={}", new_api.display()));
        Row::new(&format!("`diff --api` {name}"), self.diff(pair)?)
            .print("abicheck", &self.meter.measure(&abicheck)?);
        Ok(())
    }

    fn dump(&self, name: &str, library: &Library) -> Result<()> {
        let mut dump = self.symgate("dump");
        dump.arg(&library.file).args(library.debug_flag("--debug"));
        Row::new(&format!("`dump` {name}"), self.figures(&dump)?)
            .with_output_size()
            .print("abidw", &self.meter.measure(&library.abidw())?);
        Ok(())
    }

    fn read_xml(&self, name: &str, library: &Library) -> Result<()> {
        let xml = tempfile::NamedTempFile::new()?;
        if !library.abidw().stdout(xml.reopen()?).status().is_ok_and(|status| status.success()) {
            // The row before has said why.
            return Ok(());
        }
        let dump = self.figures(self.symgate("dump").arg(xml.path()))?;
        let abilint = self.meter.measure(Command::new("abilint").arg("--noout").arg(xml.path()))?;
        Row::new(&format!("`dump` of abidw's XML of {name}"), dump).print("abilint", &abilint);
        Ok(())
    }

    /// A tiny pair for the cost of starting, and then each kind of pair at two sizes.
    fn generated_pairs(&self) -> Result<()> {
        let scratch = tempfile::tempdir()?;
        let tiny = Pair::in_folder(&Growth::Symbols.build(10, scratch.path())?)?;
        Row::new("`diff` of 10 functions", self.diff(&tiny)?)
            .print("abidiff", &self.abidiff(&tiny)?);

        for growth in Growth::ALL {
            let size = growth.smaller_size();
            let small = self.diff(&Pair::in_folder(&growth.build(size, scratch.path())?)?)?;
            let large = self.diff(&Pair::in_folder(&growth.build(10 * size, scratch.path())?)?)?;
            Row::new(&format!("`diff` of {}", growth.label(size)), small)
                .print(&growth.label(10 * size), &Measurement::Done(large));
        }
        Ok(())
    }

    fn generated_settings(&self) -> Result<()> {
        for load in Load::GROWING {
            let large = Measurement::Done(self.diff_under(load, 4_000)?);
            Row::new(&format!("`diff` with {}", load.label(400)), self.diff_under(load, 400)?)
                .print(&load.label(4_000), &large);
        }
        for (load, size) in [(Load::HeavyRegexes, 1_000), (Load::Sarif, 40_000)] {
            Row::new(&format!("`diff` with {}", load.label(size)), self.diff_under(load, size)?)
                .print_alone();
        }
        Ok(())
    }

    fn diff_under(&self, load: Load, size: usize) -> Result<Figures> {
        let scratch = tempfile::tempdir()?;
        self.figures(self.symgate("diff").args(load.arguments(size, scratch.path())?))
    }

    fn diff(&self, pair: &Pair) -> Result<Figures> {
        let mut diff = self.symgate("diff");
        diff.arg(&pair.old.file).arg(&pair.new.file);
        diff.args(pair.old.debug_flag("--old-debug")).args(pair.new.debug_flag("--new-debug"));
        if let (Some(old_api), Some(new_api)) = (&pair.old.api, &pair.new.api) {
            diff.arg("--old-api").arg(old_api).arg("--new-api").arg(new_api);
        }
        self.figures(&diff)
    }

    fn abidiff(&self, pair: &Pair) -> Result<Measurement> {
        let mut abidiff = Command::new("abidiff");
        abidiff.arg(&pair.old.file).arg(&pair.new.file);
        abidiff.args(pair.old.debug_flag("--d1")).args(pair.new.debug_flag("--d2"));
        self.meter.measure(&abidiff)
    }

    fn symgate(&self, subcommand: &str) -> Command {
        let mut command = Command::new(&self.symgate);
        command.arg(subcommand);
        command
    }

    /// Measures a command of symgate, which unlike a peer's has to finish.
    fn figures(&self, command: &Command) -> Result<Figures> {
        match self.meter.measure(command)? {
            Measurement::Done(figures) => Ok(figures),
            Measurement::Failed(why) => bail!("{command:?}: {why}"),
        }
    }
}

impl Pair {
    fn in_folder(folder: &Path) -> Result<Self> {
        Ok(Self { old: Library::find(folder, "old")?, new: Library::find(folder, "new")? })
    }
}

impl Library {
    fn find(folder: &Path, side: &str) -> Result<Self> {
        let file = folder.join(format!("{side}.lib")).canonicalize();
        Ok(Self {
            file: file.with_context(|| format!("{} has no {side}.lib", folder.display()))?,
            debug: folder.join(format!("{side}.debug")).canonicalize().ok(),
            api: folder.join(format!("{side}.api")).canonicalize().ok(),
        })
    }

    fn abidw(&self) -> Command {
        let mut abidw = Command::new("abidw");
        abidw.arg(&self.file).args(self.debug_flag("--debug-info-dir"));
        abidw
    }

    fn is_packaged(&self) -> bool {
        let mut paths = self.debug.iter().chain([&self.file]);
        self.file.is_dir()
            || paths.any(|path| path.extension().is_some_and(|end| end == "deb" || end == "rpm"))
    }

    /// The flag followed by the folder of debug files, or nothing if there is none.
    fn debug_flag(&self, flag: &str) -> Vec<OsString> {
        match &self.debug {
            Some(folder) => vec![flag.into(), folder.into()],
            None => Vec::new(),
        }
    }
}
