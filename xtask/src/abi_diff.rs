//! The gate for the example libraries, as a project that uses symgate would write it.

use std::fs;
use std::path::Path;

use anyhow::Result;
use clap::Args;
use symgate::Gate;

use crate::{c_compiler, root};

const OUTPUT: &str = "target/examples";

#[derive(Args)]
pub struct Arguments {
    /// Update the examples' baselines
    #[arg(long)]
    accept: bool,
    /// Why a break is acceptable
    #[arg(long, requires = "accept")]
    reason: Option<String>,
    /// Also fail if a baseline of the examples is stale
    #[arg(long, conflicts_with = "accept")]
    locked: bool,
}

pub fn run(arguments: &Arguments) -> Result<u8> {
    std::env::set_current_dir(root())?;
    fs::create_dir_all(OUTPUT)?;
    build_tide()?;
    let gate = Gate::new("symgate.yaml").library("tide").library("gauge");
    let verdict = if arguments.accept {
        gate.accept(arguments.reason.as_deref())?
    } else if arguments.locked {
        gate.locked(true).check()?
    } else if copy_libgomp()? {
        gate.library("libgomp").check()?
    } else {
        eprintln!("skipped libgomp: this toolchain has none");
        gate.check()?
    };
    Ok(verdict.exit_code())
}

fn build_tide() -> Result<()> {
    let mut command = c_compiler();
    command.args([
        "-g",
        "-O2",
        "-fPIC",
        "-shared",
        "-Iexamples/tide/include",
        "examples/tide/tide.c",
    ]);
    command.args(["-Wl,-soname,libtide.so.2,--version-script=examples/tide/tide.map"]);
    crate::run(command.arg("-o").arg(Path::new(OUTPUT).join("libtide.so"))).map(drop)
}

/// Returns whether the toolchain has one.
fn copy_libgomp() -> Result<bool> {
    let answer = crate::run(c_compiler().arg("-print-file-name=libgomp.so.1"))?;
    let path = Path::new(answer.trim());
    let is_there = path.is_absolute() && path.is_file();
    if is_there {
        fs::write(Path::new(OUTPUT).join("libgomp.so.1"), fs::read(path)?)?;
    }
    Ok(is_there)
}
