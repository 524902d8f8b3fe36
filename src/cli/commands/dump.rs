//! `symgate dump`

use std::path::PathBuf;

use clap::Args;

use crate::cli::outcome::{note_passed_over, warn_of_unused_settings};
use crate::cli::output::{eprint_errors, eprint_labelled, print_or_write};
use crate::config::{Options, ReadingFlags};
use crate::error::Result;
use crate::finding::Verdict;
use crate::gate::dump::Dump;
use crate::model::{InputKind, Library};
use crate::read::Detail;
use crate::report::dump::{self, Format};
use crate::report::{ERROR_EXIT_CODE, wording};
use crate::{baseline, gate, timings};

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
    reading: ReadingFlags,
}

pub fn run(arguments: &Arguments) -> Result<u8> {
    let mut options = Options::new(arguments.reading.settings())?.read;
    if arguments.format == Format::List || arguments.locals {
        options.detail = Detail::Symbols;
    }
    let Dump { input, errors } =
        gate::dump::read(&arguments.input, arguments.library.as_deref(), &options)?;
    let libraries: Vec<&Library> = input.loaded().collect();

    // A view may show part of a library. The other formats are kept, and taken for all of it.
    let is_view = arguments.locals || matches!(arguments.format, Format::List | Format::Json);
    for library in &libraries {
        if !is_view {
            baseline::refuse_incomplete(library).map_err(|error| error.in_file(&input.label))?;
        }
        warn_of_gaps(library, &input.label);
    }
    note_passed_over(&input.passed_over);
    warn_of_unused_settings(libraries.iter().flat_map(|library| &library.evidence.settings));
    if options.detail == Detail::Types
        && let [library] = libraries[..]
    {
        explain_missing_types(library, &input.label);
    }

    let text = timings::time("write report", || {
        if arguments.locals {
            return Ok(dump::locals(&libraries, arguments.format));
        }
        dump::render(&libraries, arguments.format).map_err(|error| error.in_file(&input.label))
    })?;
    print_or_write(arguments.output.as_deref(), text)?;
    eprint_errors(&errors);

    let status = if !errors.is_empty() {
        ERROR_EXIT_CODE
    } else if !arguments.locals && libraries.iter().any(|library| lacks_evidence(library)) {
        Verdict::Inconclusive.exit_code()
    } else {
        0
    };
    // The process is about to end, and freeing a large model piece by piece takes a while.
    std::mem::forget(input);
    Ok(status)
}

fn warn_of_gaps(library: &Library, label: &str) {
    if let Some(why) = &library.abi.incomplete {
        let state =
            if library.abi.symbols.is_empty() { "shows no exports" } else { "is incomplete" };
        eprint_labelled("warning", &format!("{label} {state}: {why}"));
    }
    for fault in &library.evidence.debug_faults {
        eprint_labelled("warning", &format!("{}: {fault}", library.abi.label()));
    }
    for unread in library.evidence.headers.iter().flat_map(|headers| &headers.unread) {
        eprint_labelled("warning", &wording::unread_header(unread));
    }
    for remark in &library.evidence.remarks {
        eprint_labelled("note", &format!("{label}: {}", wording::remark(remark)));
    }
}

fn explain_missing_types(library: &Library, label: &str) {
    if library.evidence.input != InputKind::Baseline
        && !library.abi.has_types()
        && let Some(reason) = &library.evidence.untyped_because
    {
        eprint_labelled("note", &format!("no types: {label} {}", wording::no_types(reason)));
    }
}

fn lacks_evidence(library: &Library) -> bool {
    !library.evidence.debug_faults.is_empty()
        || library.abi.incomplete.is_some()
        || library.evidence.headers.as_ref().is_some_and(|headers| headers.read == 0)
}
