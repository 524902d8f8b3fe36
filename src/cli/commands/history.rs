//! `symgate history`

use std::path::PathBuf;

use clap::Args;

use crate::cli::flags::{PolicyFlags, ProjectFlags};
use crate::cli::output::print_or_write;
use crate::cli::terminal::Terminal;
use crate::config::ReadingFlags;
use crate::error::Result;
use crate::gate::history::{self, LabelledInput};
use crate::report::Style;
use crate::report::history::{Format, render};

#[derive(Args)]
pub struct Arguments {
    /// The releases, oldest first, each with any input [default: the baselines at the version tags]
    #[arg(
        value_name = "LABEL=INPUT",
        value_parser = parse_input,
        conflicts_with_all = ["config", "target"]
    )]
    inputs: Vec<LabelledInput>,
    /// Only this library: a soname, or without inputs its name in the config
    #[arg(long, value_name = "NAME")]
    library: Option<String>,
    /// The format to write
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Write to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// List every export and every failure
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    project: ProjectFlags,
    #[command(flatten)]
    policy: PolicyFlags,
    #[command(flatten)]
    reading: ReadingFlags,
}

fn parse_input(text: &str) -> Result<LabelledInput, &'static str> {
    match text.split_once('=') {
        Some((label, path)) if !label.is_empty() && !path.is_empty() => {
            Ok(LabelledInput { label: label.to_owned(), path: path.into() })
        }
        _ => Err("expected LABEL=INPUT, as in 1.2=libtide.so"),
    }
}

/// It is no gate, so past breaks do not fail it.
pub fn run(arguments: &Arguments) -> Result<u8> {
    let settings = arguments.reading.settings().with(arguments.policy.settings());
    let terminal = Terminal::default();
    let timelines = if arguments.inputs.is_empty() {
        let selection = arguments.project.selection(arguments.library.as_slice(), settings);
        history::of_tags(&selection, &terminal)?
    } else {
        history::of_inputs(&arguments.inputs, arguments.library.as_deref(), &settings, &terminal)?
    };
    let text = render(&timelines, arguments.format, Style { all: arguments.all, colour: false });
    print_or_write(arguments.output.as_deref(), text)?;
    Ok(0)
}
