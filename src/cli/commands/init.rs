//! `symgate init`

use std::path::PathBuf;

use clap::Args;

use crate::cli::adoption;
use crate::cli::output::eprint_errors;
use crate::config::{CONFIG_FILE, ReadingFlags};
use crate::error::Result;
use crate::gate::init::{self, InitRequest};
use crate::report::ERROR_EXIT_CODE;
use crate::report::workflow::Service;

#[derive(Args)]
pub struct Arguments {
    /// Libraries, listings, folders or packages; a path may hold {target} [default: the libraries
    /// that the project in this folder has built, with their headers and version scripts]
    inputs: Vec<PathBuf>,
    /// The project's build folder, if it has several or it lies elsewhere
    #[arg(long, value_name = "DIR")]
    build_dir: Option<PathBuf>,
    /// Write a workflow that checks pull requests; only that, if there is a config
    #[arg(long, value_name = "SERVICE")]
    ci: Option<Service>,
    /// The version script, against which `check` will also lint the library
    #[arg(long, value_name = "FILE")]
    version_script: Option<PathBuf>,
    /// Take the releases, and the first one of each export, from the JSON of `symgate history`
    #[arg(long, value_name = "FILE")]
    history: Option<PathBuf>,
    /// The config to write, or to add to
    #[arg(long, value_name = "FILE", default_value = CONFIG_FILE)]
    config: PathBuf,
    /// Replace an existing config and baselines
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    reading: ReadingFlags,
}

pub fn run(arguments: &Arguments) -> Result<u8> {
    let request = InitRequest {
        inputs: arguments.inputs.clone(),
        build_folder: arguments.build_dir.clone(),
        version_script: arguments.version_script.clone(),
        history: arguments.history.clone(),
        config: arguments.config.clone(),
        ci: arguments.ci,
        force: arguments.force,
        settings: arguments.reading.settings(),
    };
    let plan = init::plan(&request)?;
    let errors = plan.baselines.as_ref().map_or(&[][..], |baselines| &baselines.errors);
    eprint_errors(errors);
    plan.writes.apply()?;
    adoption::describe(&plan, &request);
    Ok(if errors.is_empty() { 0 } else { ERROR_EXIT_CODE })
}
