//! Runs the cases in this folder, whose format README.md describes.
//!
//! Each case is a test on each of its machines. That builds two libraries and a program, proves the
//! outcome by running it, and then checks that symgate comes to the same verdict.

#[path = "../support/mod.rs"]
pub mod support;

use std::path::Path;
use std::process::{Command, ExitCode, Output};
use std::sync::Arc;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use libtest_mimic::{Arguments, Completion, Trial};

use crate::support::machines::Machine;
use crate::support::recipe::{Recipe, Step};
use crate::support::sandbox::Sandbox;
use crate::support::sections::Document;
use crate::support::{repository, test_files, tools};

const SONAME: &str = "libcase.so.1";

/// One case on one machine.
struct Run {
    case: Arc<Document>,
    machine: &'static Machine,
    outcome: Outcome,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Outcome {
    Breaking,
    Compatible,
    /// The program may work by luck, so both verdicts are right.
    Either,
}

fn main() -> Result<ExitCode> {
    let mut all = trials(&repository().join("tests/machines"))?;
    if let Some(folder) = env::var_os("SYMGATE_MORE_CASES") {
        all.extend(trials(Path::new(&folder))?);
    }
    Ok(libtest_mimic::run(&Arguments::from_args(), all).exit_code())
}

fn trials(folder: &Path) -> Result<Vec<Trial>> {
    let mut trials = Vec::new();
    for file in test_files(folder, "txt")? {
        let runs = runs_of(&file.path).with_context(|| file.path.display().to_string())?;
        for run in runs {
            let name = format!("{}::{}::{}", file.group, file.name, run.machine.name);
            trials.push(tools::trial(name, move || run.test()));
        }
    }
    Ok(trials)
}

fn runs_of(path: &Path) -> Result<Vec<Run>> {
    let case = Arc::new(Document::parse(&fs::read_to_string(path)?)?);
    let mut runs = Vec::new();
    for target in case.value("targets").context("`targets` is missing")?.split_whitespace() {
        let (name, outcome) = target.split_once('=').context("a target is MACHINE=OUTCOME")?;
        let machine = Machine::named(name).with_context(|| format!("unknown machine `{name}`"))?;
        let outcome = match outcome {
            "breaking" => Outcome::Breaking,
            "compatible" => Outcome::Compatible,
            "either" => Outcome::Either,
            other => bail!("unknown outcome `{other}`"),
        };
        runs.push(Run { case: case.clone(), machine, outcome });
    }
    Ok(runs)
}

impl Run {
    fn test(&self) -> Result<Completion> {
        if !cfg!(all(target_arch = "x86_64", target_os = "linux", target_env = "gnu")) {
            return tools::skipped("x86-64 Linux with glibc");
        }
        let recipe = self.recipe()?;
        let missing = self.machine.tools().into_iter().find(|tool| !tools::is_installed(tool));
        if let Some(tool) = missing.or_else(|| recipe.missing_tool()) {
            return tools::skipped(&tool);
        }
        let build = recipe.build()?;
        self.prove(&build).context("running it refutes the case")?;
        self.check(&build).context("symgate is wrong")?;
        Ok(Completion::Completed)
    }

    fn recipe(&self) -> Result<Recipe> {
        let extension = if self.case.value("lang") == Some("c++") { "cpp" } else { "c" };
        let mut recipe = Recipe::default();
        let mut sections = vec![(format!("app.{extension}"), format!("app.{extension}"))];
        for side in ["old", "new"] {
            sections.push((format!("{side}.h"), format!("{side}/include/lib.h")));
            sections.push((format!("{side}.{extension}"), format!("{side}/lib.{extension}")));

            let mut library = self.compiler(side)?;
            library.args(["-g", "-fPIC", "-shared"]).arg(format!("{side}/lib.{extension}"));
            library.args([format!("-Wl,-soname,{SONAME}"), format!("-o{side}/{SONAME}")]);
            library.args(self.case.words("lib-flags")?);
            library.args(self.case.words(&format!("{side}-lib-flags"))?);
            recipe.steps.push(library);

            let mut program = self.compiler(side)?;
            program.args([format!("app.{extension}"), format!("{side}/{SONAME}")]);
            program.arg(format!("-oapp-for-{side}")).args(self.case.words("app-flags")?);
            if side == "new" {
                program.allow_rejection();
            }
            if side == "old" || self.outcome == Outcome::Breaking {
                recipe.steps.push(program);
            }
        }
        for (section, file) in sections {
            let text =
                self.case.section(&section).with_context(|| format!("{section} is missing"))?;
            recipe.files.insert(file, text.to_owned());
        }
        Ok(recipe)
    }

    /// With the flags that a library and its programs share.
    fn compiler(&self, side: &str) -> Result<Step> {
        let name = self.case.value(&format!("{side}-cc")).or(self.case.value("cc"));
        let command = self.machine.compiler(name.unwrap_or("gcc"));
        let mut step = Step::new(".", &command[0]);
        step.args(&command[1..]).arg("-O2").arg(format!("-I{side}/include"));
        let machine = self.machine.name;
        for prefix in
            [String::new(), format!("{side}-"), format!("{machine}-"), format!("{machine}-{side}-")]
        {
            step.args(self.case.words(&format!("{prefix}flags"))?);
        }
        Ok(step)
    }

    fn prove(&self, build: &Path) -> Result<()> {
        let on_old = self.start(build, "app-for-old", "old")?;
        let is_clean =
            on_old.status.success() && !on_old.stdout.is_empty() && on_old.stderr.is_empty();
        ensure!(is_clean, "app does not run cleanly on old: {on_old:?}");
        if self.outcome == Outcome::Either {
            return Ok(());
        }
        let on_new = self.start(build, "app-for-old", "new")?;
        let is_broken = on_new != on_old;
        ensure!(
            is_broken == (self.outcome == Outcome::Breaking),
            "app gives {on_old:?} on old, and {on_new:?} on new"
        );
        // The ABI is to blame only if a rebuild cures the program, or cannot build it.
        if build.join("app-for-new").exists() {
            let rebuilt = self.start(build, "app-for-new", "new")?;
            ensure!(rebuilt == on_old, "app gives {on_old:?} on old, and when rebuilt {rebuilt:?}");
        }
        Ok(())
    }

    fn start(&self, build: &Path, program: &str, side: &str) -> Result<Output> {
        let emulator = self.machine.emulator().join(" ");
        let script = format!("ulimit -c 0; exec timeout 60 {emulator} ./{program}");
        let mut command = Command::new("sh");
        command.args(["-c", &script]).current_dir(build);
        Ok(command.env("LD_LIBRARY_PATH", side).env("LD_BIND_NOW", "1").output()?)
    }

    /// From the libraries alone, with their headers, and from the old one's baseline.
    fn check(&self, build: &Path) -> Result<()> {
        let folder = shlex::try_quote(&build.to_string_lossy())?.into_owned();
        let (old, new) = (format!("old/{SONAME}"), format!("new/{SONAME}"));
        let statuses: &[i32] = match self.outcome {
            Outcome::Breaking => &[1],
            Outcome::Compatible => &[0],
            Outcome::Either => &[0, 1],
        };
        for command in [
            format!("symgate diff {old} {new}"),
            format!("symgate diff {old} {new} --old-headers old/include --new-headers new/include"),
            format!("symgate dump {old} | symgate diff - {new}"),
        ] {
            let report = Sandbox::empty().run(&format!("cd {folder}; {command}"));
            ensure!(
                statuses.contains(&report.status),
                "it is {:?}\n{}",
                self.outcome,
                report.transcript()
            );
        }
        Ok(())
    }
}
