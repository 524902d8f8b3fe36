//! How a case is compiled.
//!
//! The folders `old` and `new` each get a library with its sources. The programs lie above them.

use std::env;
use std::path::PathBuf;

use anyhow::{Result, bail};

use crate::case::{Case, Language, Side, Verdict, file_of_section};
use crate::support::recipe::{Recipe, Step};

const DEPENDENCY: &str = "libdep.so.1";

/// The compiler and optimisation for the cases that do not name their own.
#[derive(Clone)]
pub struct Toolchain {
    compiler: String,
    optimisation: String,
}

/// A finished build.
pub struct Build {
    pub folder: PathBuf,
}

/// A program, and the library that it is compiled and linked against.
#[derive(Clone, Copy)]
pub struct Program {
    name: &'static str,
    built_against: Side,
}

impl Program {
    /// The program that exists before the change.
    pub const APP: Self = Self { name: "app", built_against: Side::Old };
    /// The same source, built after the change. Only a breaking case has it, and only if it builds.
    pub const REBUILT_APP: Self = Self { name: "app", built_against: Side::New };
    /// A program that uses what the new library adds.
    pub const NEW_APP: Self = Self { name: "new-app", built_against: Side::New };

    pub fn file_name(self) -> String {
        format!("{}-for-{}", self.name, self.built_against)
    }
}

impl Toolchain {
    pub fn from_environment() -> Result<Self> {
        let setting = env::var("SYMGATE_CASES_CC").unwrap_or("gcc".to_owned());
        let words: Vec<&str> = setting.split_whitespace().collect();
        let (compiler, optimisation) = match words[..] {
            [compiler] => (compiler, "-O2"),
            [compiler, optimisation] if optimisation.starts_with("-O") => (compiler, optimisation),
            _ => bail!("SYMGATE_CASES_CC must be like `clang` or `gcc -O0`, not `{setting}`"),
        };
        Ok(Self { compiler: compiler.to_owned(), optimisation: optimisation.to_owned() })
    }

    pub fn is_default(&self) -> bool {
        self.compiler == "gcc" && self.optimisation == "-O2"
    }

    /// The C or C++ compiler for one library, and for the programs that are built against it.
    pub fn driver(&self, case: &Case, side: Side) -> String {
        let compiler = case.setting(side, "cc").unwrap_or(&self.compiler);
        if case.language == Language::Cxx && !compiler.contains("++") {
            return compiler.replace("gcc", "g++").replace("clang", "clang++");
        }
        compiler.to_owned()
    }

    /// The nearest `-Copt-level` of rustc.
    fn rust_level(&self) -> &str {
        match self.optimisation.trim_start_matches("-O") {
            "" | "g" => "1",
            level => level,
        }
    }
}

impl Build {
    pub fn library(&self, case: &Case, side: Side) -> PathBuf {
        self.folder.join(side.to_string()).join(case.soname(side))
    }

    pub fn has(&self, program: Program) -> bool {
        self.folder.join(program.file_name()).exists()
    }
}

/// Both libraries, and the programs that the proof of the case's verdict runs.
pub fn recipe(case: &Case, toolchain: &Toolchain) -> Result<Recipe> {
    let mut recipe = Recipe::default();
    for (name, text) in &case.document.sections {
        if let Some(file) = file_of_section(name) {
            recipe.files.insert(file, text.clone());
        }
    }
    for side in [Side::Old, Side::New] {
        if case.language == Language::Rust {
            recipe.steps.push(rust_library(case, toolchain, side)?);
        } else {
            recipe.steps.extend(native_library(case, toolchain, side)?);
        }
    }
    recipe.steps.push(program(case, toolchain, Program::APP)?);
    if case.verdict == Verdict::Breaking {
        let mut rebuild = program(case, toolchain, Program::REBUILT_APP)?;
        rebuild.allow_rejection();
        recipe.steps.push(rebuild);
    } else if case.has_new_app() {
        recipe.steps.push(program(case, toolchain, Program::NEW_APP)?);
    }
    Ok(recipe)
}

/// The steps for a library in C or C++: its dependency if it has one, and then itself.
fn native_library(case: &Case, toolchain: &Toolchain, side: Side) -> Result<Vec<Step>> {
    let extension = case.language.extension();
    let mut steps = Vec::new();

    let mut library = shared_object(case, toolchain, side, "lib", case.soname(side));
    if case.has_section(&format!("{side}.map")) {
        library.arg("-Wl,--version-script=lib.map");
    }
    library.args(case.flags(side)?);
    if case.has_section(&format!("{side}-extra.{extension}")) {
        library.arg(format!("extra.{extension}"));
    }
    if case.has_section(&format!("{side}-dep.{extension}")) {
        let mut dependency = shared_object(case, toolchain, side, "dep", DEPENDENCY);
        if case.has_section(&format!("{side}-dep.map")) {
            dependency.arg("-Wl,--version-script=dep.map");
        }
        steps.push(dependency);
        library.args(["-Wl,--no-as-needed", DEPENDENCY, "-Wl,-rpath,$ORIGIN"]);
    }
    steps.push(library);
    Ok(steps)
}

fn shared_object(case: &Case, toolchain: &Toolchain, side: Side, stem: &str, soname: &str) -> Step {
    let mut step = Step::new(&side.to_string(), &toolchain.driver(case, side));
    step.args([&toolchain.optimisation, "-g", "-fPIC", "-shared", "-Iinclude"]);
    step.arg(format!("{stem}.{}", case.language.extension()));
    step.args(["-o", soname]).arg(format!("-Wl,-soname,{soname}"));
    step
}

fn rust_library(case: &Case, toolchain: &Toolchain, side: Side) -> Result<Step> {
    let soname = case.soname(side);
    let mut step = Step::new(&side.to_string(), "rustc");
    step.args(["--edition=2021", "--crate-type=cdylib", "--crate-name=case", "-g"]);
    step.arg(format!("-Copt-level={}", toolchain.rust_level()));
    step.arg(format!("-Clink-arg=-Wl,-soname,{soname}"));
    step.args(["lib.rs", "-o", soname]).args(case.flags(side)?);
    Ok(step)
}

fn program(case: &Case, toolchain: &Toolchain, program: Program) -> Result<Step> {
    let side = program.built_against;
    let mut step = Step::new(".", &toolchain.driver(case, side));
    step.arg(&toolchain.optimisation).arg(format!("-I{side}/include"));
    step.arg(case.program_source(program.name)).arg(format!("{side}/{}", case.soname(side)));
    // Lazy, so that each run can choose with LD_BIND_NOW.
    step.args(["-o", &program.file_name(), "-Wl,-z,lazy"]);
    if case.language != Language::Rust {
        step.args(case.flags(side)?);
    }
    step.args(case.document.words("app-flags")?);
    Ok(step)
}
