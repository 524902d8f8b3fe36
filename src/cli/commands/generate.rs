//! `symgate generate`

use std::path::PathBuf;

use clap::{Command, Subcommand, ValueEnum};
use schemars::generate::SchemaSettings;

use crate::baseline;
use crate::cli::output::print;
use crate::config::Config;
use crate::error::{Error, Result};
use crate::release::timeline::Timelines;
use crate::report::{explain, json};

#[derive(Subcommand)]
pub enum What {
    /// Print completions for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Write man pages into a folder
    Man {
        /// The folder
        folder: PathBuf,
    },
    /// Print a JSON Schema
    Schema {
        /// The kind of file
        of: Schema,
    },
    /// Print the rules as Markdown
    Rules,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Schema {
    Config,
    Baseline,
    Report,
    History,
}

/// `command` is the whole command line, as clap describes it.
pub fn run(what: &What, mut command: Command) -> Result<u8> {
    match what {
        What::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut command, "symgate", &mut script);
            print(&String::from_utf8_lossy(&script))?;
        }
        What::Man { folder } => std::fs::create_dir_all(folder)
            .and_then(|()| clap_mangen::generate_to(command, folder))
            .map_err(|error| Error::io("write man pages there", folder, error))?,
        What::Rules => print(&explain::manual())?,
        What::Schema { of } => print(&json::pretty(&schema(*of)))?,
    }
    Ok(0)
}

fn schema(of: Schema) -> schemars::Schema {
    let settings = SchemaSettings::draft2020_12();
    match of {
        Schema::Config => settings.into_generator().into_root_schema_for::<Config>(),
        Schema::Baseline => settings.into_generator().into_root_schema_for::<baseline::Document>(),
        Schema::History => {
            settings.for_serialize().into_generator().into_root_schema_for::<Timelines>()
        }
        Schema::Report => {
            settings.for_serialize().into_generator().into_root_schema_for::<json::Document>()
        }
    }
}
