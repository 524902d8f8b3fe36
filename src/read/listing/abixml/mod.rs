//! The XML that libabigail's abidw(1) writes, from version 1.8 on: symbols and their types.
//!
//! What it leaves out of types is for `compare::align::abidw` to make up for.

mod bit_fields;
mod document;
mod element;
mod lower;
mod misreadings;
mod names;
mod parser;
mod record;
mod symbols;
mod variables;

use super::Listed;
use super::format::{Reader, Signature, read_elsewhere};
use crate::error::Result;
use crate::heuristics::header_owners::SourceTree;
use crate::heuristics::source_files::is_source_file;
use crate::model::raw::{Export, Origin, RawTypes};
use crate::model::{Library, Naming, NoTypes, Omission, Symbol, TypeKeyword};
use crate::names::without_version;
use crate::read::text_cleanup::Output;
use crate::read::{Context, Detail};
use crate::{target, timings};
use document::{Corpus, Document};
use lower::Lowerer;
use names::Names;

pub const READER: Reader = read_elsewhere(Signature::Heading(is_heading));

/// The start of an `abi-corpus` or an `abi-corpus-group`.
fn is_heading(text: &str) -> bool {
    text.trim_start().starts_with("<abi-corpus")
}

pub fn read(output: &Output, context: &Context) -> Result<Vec<Listed>> {
    let text = output.document(is_heading);
    let (document, corpora) = timings::time("parse XML", || parser::parse(&text))?;
    let mut names = None;
    if context.detail == Detail::Types {
        document.require_known_version()?;
        names = Some(Names::of(&document));
    }
    let mut listed = Vec::new();
    for corpus in corpora {
        listed.push(library_of(corpus, &document, names.as_ref(), context)?);
    }
    Ok(listed)
}

/// Without `names`, it has no types.
fn library_of(
    mut corpus: Corpus,
    document: &Document,
    names: Option<&Names>,
    context: &Context,
) -> Result<Listed> {
    let mut library = Library::default();
    library.evidence.untyped_because = Some(NoTypes::AbiXml);
    let abi = &mut library.abi;
    abi.omits.push(Omission::EmptyNodes);
    if let Some(soname) = corpus.soname.take() {
        (abi.name, abi.naming) = (Some(soname), Naming::Soname);
    }
    abi.symbols = std::mem::take(&mut corpus.symbols);
    let names = match names {
        Some(names) if !corpus.declarations.is_empty() => names,
        _ => return Ok(Listed::from(library)),
    };

    abi.target = corpus
        .architecture
        .as_deref()
        .and_then(|name| target::of_libabigail(name, document.pointer_size));
    abi.omits.push(Omission::AbidwDetails);
    if !document.has_locations {
        abi.omits.push(Omission::Locations);
    }
    let mut lowerer = Lowerer::new(document, names, abi, context);
    lowerer.describe_symbols(&corpus, &mut abi.symbols);
    variables::note_aliases(&corpus, &mut abi.symbols);
    lower_pending(&mut lowerer);
    let mut types = lowerer.finish()?;
    note_owners(&mut types, &corpus);
    if context.keeps_written_types {
        library.evidence.has_written_types = true;
        for aliases in &corpus.aliases {
            let names = aliases.iter().map(|alias| without_version(alias));
            library.evidence.aliases.push(names.map(str::to_owned).collect());
        }
    }
    Ok(Listed { library, types: Some(types) })
}

/// Lowers the bodies of the named types that were reached, and of those that they reach.
fn lower_pending(lowerer: &mut Lowerer) {
    while let Some((id, named)) = lowerer.next_pending() {
        let name = lowerer.raw.types[id].bare_name().to_owned();
        if !named.is_only_declared && !misreadings::has_two_layouts(lowerer.document, named) {
            lowerer.raw.types[id].body = record::body(lowerer, named, &name);
        }
        if named.keyword != TypeKeyword::Enum && name.contains('<') {
            lowerer.raw.facts[id].holds = lowerer.own_arguments(&name);
        }
    }
}

fn note_owners(raw: &mut RawTypes, corpus: &Corpus) {
    let mut tree = SourceTree::default();
    for path in &corpus.source_files {
        tree.add_source(path);
    }
    tree.note_owners(raw);
}

/// What the XML shows of a symbol for telling inline copies. It has no relocations, so each
/// instance of a template is taken to be an explicit one.
pub fn as_export(symbol: Symbol) -> Export {
    let is_in_source = symbol.location.as_ref().is_some_and(|place| is_source_file(&place.file));
    Export {
        origin: if is_in_source { Origin::SourceFile } else { Origin::NotExamined },
        symbol,
        address: 0,
        copy_alignment: None,
        is_referenced: false,
        has_only_visible_slots: true,
    }
}
