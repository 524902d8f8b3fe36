//! symgate beside its peers, as rows of a Markdown table.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use clap::Args;

use crate::generated::Growth;
use crate::measure::{Figures, Meter, Words};
use crate::{cargo, target_folder};

#[derive(Args)]
pub struct Arguments {
    /// A folder of pairs, each a folder with old.lib and new.lib and perhaps old.debug and
    /// new.debug [default: generate libraries, and measure growth]
    folder: Option<PathBuf>,
    /// Only these pairs
    names: Vec<String>,
    /// How many runs each median is taken over
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    /// Seconds after which a peer is stopped
    #[arg(long, default_value_t = 60)]
    timeout: u64,
}

struct Bench {
    symgate: PathBuf,
    meter: Meter,
}

macro_rules! words {
    ($($word:expr),+) => { vec![$(AsRef::<OsStr>::as_ref(&$word).to_owned()),+] };
}

pub fn run(arguments: &Arguments) -> Result<()> {
    crate::run(cargo().args(["build", "--release", "--quiet"]))?;
    let meter = Meter { runs: arguments.runs.into(), timeout: arguments.timeout };
    let bench = Bench { symgate: target_folder().join("release/symgate"), meter };
    println!(
        "| work | symgate: wall, CPU, peak | against | its wall, CPU, peak | ratios |\n|---|---|---|---|---|"
    );
    let Some(folder) = &arguments.folder else { return bench.generated() };
    let mut names = arguments.names.clone();
    if names.is_empty() {
        let entries = folder
            .read_dir()
            .with_context(|| format!("cannot read {}", folder.display()))?
            .flatten();
        names.extend(
            entries
                .filter(|e| e.path().join("old.lib").exists())
                .map(|e| e.file_name().to_string_lossy().into_owned()),
        );
        names.sort();
    }
    names.iter().try_for_each(|name| bench.pair(name, &folder.join(name)))
}

impl Bench {
    fn pair(&self, name: &str, folder: &Path) -> Result<()> {
        let library = |side: &str| {
            folder
                .join(format!("{side}.lib"))
                .canonicalize()
                .with_context(|| format!("{name} has no {side}.lib"))
        };
        let (old, new) = (library("old")?, library("new")?);
        let debug = |side: &str, flag: &str| {
            folder
                .join(format!("{side}.debug"))
                .canonicalize()
                .map_or(Vec::new(), |root| words![flag, root])
        };

        let diff = [
            words![self.symgate, "diff", old, new],
            debug("old", "--old-debug"),
            debug("new", "--new-debug"),
        ]
        .concat();
        let diff = self.figures(&diff)?;
        let abidiff =
            [words!["abidiff", old, new], debug("old", "--d1"), debug("new", "--d2")].concat();
        self.row(&format!("`diff` {name}"), diff, "abidiff", &abidiff)?;

        let dump = [words![self.symgate, "dump", new], debug("new", "--debug")].concat();
        let project = tempfile::tempdir()?;
        let config = project.path().join("symgate.yaml");
        let init = [words!["init", new, "--config", config], debug("new", "--debug")].concat();
        let said = Command::new(&self.symgate).args(init).output()?.stderr;
        if !String::from_utf8_lossy(&said).contains("with types") {
            return self.row(
                &format!("`diff` {name}"),
                diff,
                "nm -D",
                &words!["nm", "-D", old, new],
            );
        }
        let abidw = [words!["abidw", new], debug("new", "--debug-info-dir")].concat();
        self.row(&format!("`dump` {name}"), self.figures(&dump)?, "abidw", &abidw)?;
        let check = self.figures(&words![self.symgate, "check", "--config", config])?;
        print_row(&format!("`check` {name}"), check, "its `diff`", &Ok(diff));
        Ok(())
    }

    fn generated(&self) -> Result<()> {
        let folder = tempfile::tempdir()?;
        let diff = |growth: Growth, size: usize| {
            let folder = folder.path().join(format!("{growth:?}{size}"));
            growth.build(size, &folder)?;
            let sides = words![folder.join("old.lib"), folder.join("new.lib")];
            anyhow::Ok((
                self.figures(&[words![self.symgate, "diff"], sides.clone()].concat())?,
                sides,
            ))
        };
        let (small, sides) = diff(Growth::Symbols, 10)?;
        self.row("`diff` of 10 functions", small, "abidiff", &[words!["abidiff"], sides].concat())?;
        for (growth, size) in Growth::ALL {
            let label = |size: usize| format!("{size} {growth:?}").to_lowercase();
            let ((small, _), (large, _)) = (diff(growth, size)?, diff(growth, 10 * size)?);
            print_row(&format!("`diff` of {}", label(size)), small, &label(10 * size), &Ok(large));
        }
        Ok(())
    }

    fn figures(&self, command: &Words) -> Result<Figures> {
        self.meter.measure(command)?.map_err(|why| anyhow::anyhow!("{command:?}: {why}"))
    }

    fn row(&self, work: &str, own: Figures, peer: &str, command: &Words) -> Result<()> {
        print_row(work, own, peer, &self.meter.measure(command)?);
        Ok(())
    }
}

fn print_row(work: &str, own: Figures, against: &str, other: &Result<Figures, String>) {
    let shows_size = work.starts_with("`dump`");
    let cell = |figures: &Figures| {
        let size = if shows_size {
            format!("; writes {:.2} MB", figures.output_bytes as f64 / 1e6)
        } else {
            String::new()
        };
        format!(
            "{:.0} ms, {:.0} ms, {:.0} MB{size}",
            figures.wall * 1e3,
            figures.cpu * 1e3,
            figures.peak_megabytes
        )
    };
    let (theirs, ratios) = match other {
        Ok(other) => {
            let ratios = [
                other.wall / own.wall,
                other.cpu / own.cpu,
                other.peak_megabytes / own.peak_megabytes,
            ];
            (cell(other), ratios.map(|ratio| format!("{ratio:.1}")).join(", "))
        }
        Err(why) => (why.clone(), String::new()),
    };
    println!("| {work} | {} | {against} | {theirs} | {ratios} |", cell(&own));
}
