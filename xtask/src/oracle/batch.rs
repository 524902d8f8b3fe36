//! Builds many interfaces into two libraries and a program, and compares what that does on the new
//! library with what symgate says of each.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use symgate::{Finding, Level};

use super::sample::{Sample, Sources};
use super::setup::Setup;
use crate::workspace;

const SONAME: &str = "libcase.so.1";
/// The names of interface N start with `sampleN_`.
const PREFIX: &str = "sample";

/// Both enums stay in use, so that neither is taken for a new name of the other.
const LIBRARY_START: &str = "#include \"lib.h\"\nvoid enums(enum level a, enum step b) {}\n";

pub struct Batch {
    pub setup: Setup,
    pub samples: Vec<Sample>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    /// The program broke, and the gate fails.
    Caught,
    /// The program broke, and the gate passes with a warning about that.
    OnlyWarned,
    SilentPass,
    /// The program works, and the gate passes.
    Passed,
    FalseAlarm,
}

pub struct Judgement {
    pub outcome: Outcome,
    /// On one line.
    pub findings: String,
}

impl Batch {
    /// One for each sample.
    pub fn judge(&self) -> Result<Vec<Judgement>> {
        let folder = tempfile::tempdir()?;
        match self.judge_in(folder.path()) {
            Ok(judgements) => Ok(judgements),
            Err(error) => Err(error.context(format!("in {}", folder.keep().display()))),
        }
    }

    fn judge_in(&self, folder: &Path) -> Result<Vec<Judgement>> {
        self.build(folder)?;
        let on_old = self.run(folder, "old")?;
        if let Some(index) = on_old.iter().position(|works| !works) {
            anyhow::bail!("{PREFIX}{index} does not work on the library that it was built for");
        }
        let on_new = self.run(folder, "new")?;

        let old = symgate::load(folder.join("old").join(SONAME))?;
        let new = symgate::load(folder.join("new").join(SONAME))?;
        let report = symgate::compare(&old, &new)?;
        let mut by_sample = vec![Vec::new(); self.samples.len()];
        for finding in report.findings().flat_map(|first| [first].into_iter().chain(first.also())) {
            if let Some(index) = sample_of(finding) {
                by_sample[index].push(finding);
            }
        }
        Ok(on_new.into_iter().zip(by_sample).map(|(works, found)| judge(works, &found)).collect())
    }

    fn sources(&self) -> Sources {
        let mut sources = Sources {
            old_header: include_str!("harness.h").to_owned(),
            new_header: include_str!("harness.h").to_owned(),
            old_library: LIBRARY_START.to_owned(),
            new_library: LIBRARY_START.to_owned(),
            program: include_str!("harness.c").to_owned(),
        };
        let mut main = "int main(void) {\n".to_owned();
        for (index, sample) in self.samples.iter().enumerate() {
            sample.write(&format!("{PREFIX}{index}"), &mut sources);
            let _ = writeln!(main, "    report({PREFIX}{index}_run);");
        }
        sources.program += &format!("{main}    return 0;\n}}\n");
        sources
    }

    fn build(&self, folder: &Path) -> Result<()> {
        let Setup { old_flag, new_flag, .. } = self.setup;
        let sources = self.sources();
        let extension = self.setup.extension();
        for (side, header, library, flag) in [
            ("old", &sources.old_header, &sources.old_library, old_flag),
            ("new", &sources.new_header, &sources.new_library, new_flag),
        ] {
            fs::create_dir(folder.join(side))?;
            fs::write(folder.join(side).join("lib.h"), header)?;
            fs::write(folder.join(side).join(format!("lib.{extension}")), library)?;
            let files = format!("{side}/lib.{extension} -latomic -o {side}/{SONAME}");
            self.compile(folder, &format!("{flag} -g -fPIC -shared -Wl,-soname,{SONAME} {files}"))?;
        }
        fs::write(folder.join(format!("app.{extension}")), &sources.program)?;
        self.compile(
            folder,
            &format!("{old_flag} -rdynamic -Iold app.{extension} old/{SONAME} -latomic -o app"),
        )
    }

    fn compile(&self, folder: &Path, arguments: &str) -> Result<()> {
        let compiler = self.setup.machine.compiler(self.setup.compiler());
        let mut command = Command::new(&compiler[0]);
        command.args(&compiler[1..]).args(self.setup.flags().split(' '));
        workspace::run(command.args(arguments.split_whitespace()).current_dir(folder))
    }

    /// For each sample, whether it works on the library of this side.
    fn run(&self, folder: &Path, side: &str) -> Result<Vec<bool>> {
        // Many crash by design.
        let script = format!("ulimit -c 0; exec {} ./app", self.setup.machine.emulator().join(" "));
        let mut command = Command::new("sh");
        command.args(["-c", &script]).env("LD_LIBRARY_PATH", side).current_dir(folder);
        let output = workspace::output_of(command.stdin(Stdio::null()))
            .with_context(|| format!("the program does not run on {side}"))?;
        let results: Vec<bool> = output.lines().map(|line| line == "works").collect();
        ensure!(results.len() == self.samples.len(), "the program printed {output}");
        Ok(results)
    }

    /// In the format of tests/machines.
    pub fn as_case(&self, outcome: Outcome) -> String {
        let setup = &self.setup;
        let edits: Vec<&str> =
            self.samples.iter().flat_map(|sample| sample.edits.clone()).collect();
        let verdict = if outcome == Outcome::FalseAlarm { "compatible" } else { "breaking" };
        let language = if setup.is_cxx { "c++" } else { "c" };
        let mut text = format!("about: {}.\n", edits.join(", and "));
        let _ = writeln!(text, "targets: {}={verdict}", setup.machine.name);
        let _ = writeln!(
            text,
            "lang: {language}\ncc: {}\nlib-flags: -latomic\napp-flags: -rdynamic -latomic",
            setup.compiler()
        );
        for (key, flags) in
            [("flags", setup.flags()), ("old-flags", setup.old_flag), ("new-flags", setup.new_flag)]
        {
            if !flags.is_empty() {
                let _ = writeln!(text, "{key}: {flags}");
            }
        }
        let Sources { old_header, new_header, old_library, new_library, program } = self.sources();
        let _ = write!(text, "-- old.h --\n{old_header}-- new.h --\n{new_header}");
        for (name, source) in [("old", old_library), ("new", new_library), ("app", program)] {
            let _ = write!(text, "-- {name}.{} --\n{source}", setup.extension());
        }
        text
    }
}

/// `None` for a finding about the whole library.
fn sample_of(finding: Finding) -> Option<usize> {
    let (_, rest) = finding.subject().split_once(PREFIX)?;
    rest.split_once('_')?.0.parse().ok()
}

fn judge(works: bool, findings: &[Finding]) -> Judgement {
    let fails = findings.iter().any(|finding| finding.level() > Level::Warning);
    let outcome = match (works, fails) {
        (true, false) => Outcome::Passed,
        (true, true) => Outcome::FalseAlarm,
        (false, true) => Outcome::Caught,
        (false, false) if findings.iter().any(warns_of_a_break) => Outcome::OnlyWarned,
        (false, false) => Outcome::SilentPass,
    };
    let described =
        findings.iter().map(|found| format!("{} ({})", found.rule(), found.details().join("; ")));
    Judgement { outcome, findings: described.collect::<Vec<String>>().join(", ") }
}

/// A warning counts only if it names the cause. The library reads a new member only where its
/// struct grew.
fn warns_of_a_break(finding: &Finding) -> bool {
    match finding.rule() {
        "extension-uncertain" => true,
        "padding-used" => finding.change().contains("size "),
        _ => false,
    }
}
