//! The gate for the example libraries, as a project that uses symgate would write it.

use std::path::Path;
use std::{env, fs};

use anyhow::Result;
use clap::Args;
use symgate::{Gate, Verdict};

use crate::workspace::{self, c_compiler, root};

/// Where symgate.yaml expects the libraries.
const OUTPUT: &str = "target/examples";

#[derive(Args, Default)]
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

pub fn run(arguments: &Arguments) -> Result<Verdict> {
    env::set_current_dir(root())?;
    fs::create_dir_all(OUTPUT)?;
    build_tide()?;

    let gate = Gate::new("symgate.yaml").library("tide").library("gauge");
    if arguments.accept {
        return Ok(gate.accept(arguments.reason.as_deref())?);
    }
    if arguments.locked {
        return Ok(gate.locked(true).check()?);
    }
    // libgomp's baseline stays that of GCC 5, so it takes part only in a plain check.
    let Some(libgomp) = workspace::toolchain_library("libgomp.so.1")? else {
        eprintln!("skipped libgomp: this toolchain has none");
        return Ok(gate.check()?);
    };
    // `fs::copy` would carry over a read-only mode, and so fail the next time.
    fs::write(Path::new(OUTPUT).join("libgomp.so.1"), fs::read(libgomp)?)?;
    Ok(gate.library("libgomp").check()?)
}

fn build_tide() -> Result<()> {
    workspace::run(
        c_compiler()
            .args(["-g", "-O2", "-fPIC", "-shared"])
            .args(["-Iexamples/tide/include", "examples/tide/tide.c"])
            .arg("-Wl,-soname,libtide.so.2,--version-script=examples/tide/tide.map")
            .arg("-o")
            .arg(Path::new(OUTPUT).join("libtide.so")),
    )
}
