//! `symgate dump`

use std::path::PathBuf;

use clap::Args;

use super::options::Reading;
use super::output::{print, say, tell};
use crate::error::Result;
use crate::input::{InputReader, files};
use crate::model::{InputKind, Library};
use crate::read::Detail;
use crate::report::dump::{self, Format};
use crate::{baseline, timings};

#[derive(Args)]
pub struct Arguments {
    /// A library, a listing, a baseline, a folder, a package, REV:path, or -
    input: PathBuf,
    /// The format to write
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Write to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// List the local symbols instead of the exports
    #[arg(long)]
    locals: bool,
    /// Only this library of an input that has several
    #[arg(long, value_name = "SONAME")]
    library: Option<String>,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(arguments: &Arguments) -> Result<u8> {
    let mut options = arguments.reading.settings().read_options();
    if arguments.format == Format::List || arguments.locals {
        options.detail = Detail::Symbols;
    }
    let loader = InputReader::new(&options)?;
    let mut input = loader.open(&arguments.input)?;
    arguments.library.iter().try_for_each(|name| input.select(name))?;
    let unread = std::mem::take(&mut input.errors);
    loader.read_all(&mut input)?;
    let libraries: Vec<&Library> = input.loaded().collect();

    let is_view = arguments.locals || matches!(arguments.format, Format::List | Format::Json);
    for library in &libraries {
        if !is_view {
            baseline::refuse_incomplete(library).map_err(|error| error.in_file(&input.label))?;
        } else if let Some(why) = &library.abi.incomplete {
            let shows =
                if library.abi.symbols.is_empty() { "shows no exports" } else { "is incomplete" };
            tell("warning", &format!("{} {shows}: {why}", input.label));
        }
        library
            .evidence
            .debug_faults
            .iter()
            .for_each(|fault| tell("warning", &format!("{}: {fault}", library.abi.label())));
        library
            .evidence
            .remarks
            .iter()
            .map(crate::report::remark)
            .for_each(|note| tell("note", &format!("{}: {note}", input.label)));
    }
    if let ([library], Detail::Types) = (&libraries[..], options.detail)
        && let Some(why) =
            library.evidence.untyped_because.as_ref().map(crate::report::no_types).filter(|_| {
                library.evidence.input != InputKind::Baseline && !library.abi.has_types()
            })
    {
        tell("note", &format!("no types: {} {why}", input.label));
    }
    let text = timings::time("write report", || match arguments.locals {
        true => Ok(dump::locals(&libraries, arguments.format)),
        false => {
            dump::render(&libraries, arguments.format).map_err(|error| error.in_file(&input.label))
        }
    })?;
    match &arguments.output {
        Some(path) => files::write_output(path, text)?,
        None => print(&text)?,
    }
    unread.iter().for_each(|(_, error)| say(&format!("error: {error}")));
    let lacks_evidence = |library: &&Library| {
        !library.evidence.debug_faults.is_empty() || library.abi.incomplete.is_some()
    };
    let status =
        match (unread.is_empty(), libraries.iter().any(lacks_evidence) && !arguments.locals) {
            (false, _) => 2,
            (true, true) => 3,
            (true, false) => 0,
        };
    std::mem::forget(input);
    Ok(status)
}
