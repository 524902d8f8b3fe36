//! From the bytes of one file to normalized libraries: which reader runs for each format, and
//! which passes of `normalize` follow it.

use super::api::{ApiReader, CompiledApi};
use crate::error::{Error, Result};
use crate::model::raw::{Export, RawTypes};
use crate::model::{Abi, InputKind, Library, Remark};
use crate::names::NameSet;
use crate::normalize::{self, Declarations, PublicTypes};
use crate::read::listing::{self, Format, Listed, abixml};
use crate::read::{self, BinaryFormat, Context, Detail, dwarf, elf, macho, pe, text_cleanup};
use crate::text::shortened;
use crate::{baseline, limits, timings, yaml};

/// Reads bytes of any format but a package's. `format` overrides the detection of text formats.
pub fn read_any(
    bytes: &[u8],
    format: Option<Format>,
    context: &Context,
    declarations: &Declarations,
    api: Option<&ApiReader>,
) -> Result<Vec<Library>> {
    let mut libraries = if read::is_binary(bytes) {
        read_binary(bytes, context, declarations, api)?
    } else {
        read_text(bytes, format, context, declarations)?
    };
    for library in &mut libraries {
        if api.is_some()
            && library.abi.api.is_none()
            && library.evidence.input != InputKind::Baseline
        {
            library.evidence.remarks.push(Remark::ApiNotApplied);
        }
        library.evidence.settings = normalize::setting_uses(library, declarations);
        normalize::apply_declarations(&mut library.abi, declarations);
        check_versions_of_names(&library.abi)?;
    }
    Ok(libraries)
}

fn read_binary(
    bytes: &[u8],
    context: &Context,
    declarations: &Declarations,
    api: Option<&ApiReader>,
) -> Result<Vec<Library>> {
    let mut libraries = match BinaryFormat::of(bytes)? {
        BinaryFormat::Elf => vec![read_elf(bytes, context, declarations, api)?],
        BinaryFormat::MachO => read_macho(bytes, context)?,
        BinaryFormat::Pe => vec![pe::read(bytes, context)?],
    };
    for library in &mut libraries {
        library.abi.sort_and_merge();
    }
    Ok(libraries)
}

fn read_elf(
    bytes: &[u8],
    context: &Context,
    declarations: &Declarations,
    api: Option<&ApiReader>,
) -> Result<Library> {
    let mut binary = elf::read(bytes, context)?;
    let mut types = None;
    match context.detail {
        Detail::Imports => {
            let mut library = binary.into_library();
            normalize::mark_artifacts_by_name(&mut library.abi.symbols);
            return Ok(library);
        }
        Detail::Symbols => timings::time("find inline copies", || {
            normalize::mark_artifacts(&mut binary.exports, context.headers);
        }),
        // The reader calls back before it builds any type, and then skips what was marked.
        Detail::Types => {
            let names =
                NameSet::new([declarations.public.patterns(), context.sought_types].concat());
            // Compiled headers give their enums themselves.
            let headers = if api.is_some() { None } else { context.headers };
            let roots = dwarf::NamedRoots { names: &names, headers };
            types = dwarf::read_types(&mut binary, context, roots, |exports| {
                normalize::mark_artifacts(exports, context.headers);
            })?;
        }
    }
    let compiled = api.map(|api| api.compile(binary.abi(), &binary.exports)).transpose()?;
    let mut library = binary.into_library();
    timings::time("normalize types", || {
        if let Some(CompiledApi { declared, evidence }) = compiled {
            let own_types = types.take().unwrap_or_default();
            types =
                Some(normalize::add_api(&mut library, own_types, declared, evidence, declarations));
        }
        if context.detail == Detail::Symbols {
            library.abi.keep_only_symbols();
        } else if let Some(types) = types {
            let public = PublicTypes { headers: context.headers, names: &declarations.public };
            normalize::add_types(&mut library, types, public);
        }
    });
    Ok(library)
}

fn read_macho(bytes: &[u8], context: &Context) -> Result<Vec<Library>> {
    let mut libraries = macho::read(bytes, context)?;
    for library in &mut libraries {
        normalize::mark_artifacts_by_name(&mut library.abi.symbols);
        normalize::mark_possible_copies(&mut library.abi.symbols);
    }
    Ok(libraries)
}

fn read_text(
    bytes: &[u8],
    format: Option<Format>,
    context: &Context,
    declarations: &Declarations,
) -> Result<Vec<Library>> {
    let text = text_cleanup::decode(bytes)?;
    let is_baseline = match format {
        Some(format) => format == Format::Baseline,
        None => baseline::is_baseline(&text),
    };
    if is_baseline {
        // It was normalized before it was written.
        return timings::time("read baseline", || baseline::read(&text));
    }
    yaml::check_merged(&text)?;
    if is_lfs_pointer(bytes) || is_linker_script(bytes) {
        return Err(Error::new("this is a Git LFS pointer or a linker script, not the library")
            .help("give the file that it stands for"));
    }
    let listed = timings::time("read listing", || listing::read(&text, format, context))?;
    let mut libraries = Vec::new();
    for Listed { mut library, types } in listed {
        match types {
            Some(types) => add_listed_types(&mut library, types, context, declarations),
            None => normalize::mark_artifacts_by_name(&mut library.abi.symbols),
        }
        libraries.push(library);
    }
    Ok(libraries)
}

/// The passes that follow the DWARF reader, for libabigail's XML.
fn add_listed_types(
    library: &mut Library,
    types: RawTypes,
    context: &Context,
    declarations: &Declarations,
) {
    let mut exports: Vec<Export> = library.abi.symbols.drain(..).map(abixml::as_export).collect();
    normalize::mark_artifacts(&mut exports, context.headers);
    for Export { mut symbol, .. } in exports {
        if symbol.is_toolchain_artifact() {
            symbol.ty = None;
        }
        library.abi.symbols.push(symbol);
    }
    let public = PublicTypes { headers: context.headers, names: &declarations.public };
    timings::time("normalize types", || normalize::add_types(library, types, public));
}

pub fn is_lfs_pointer(bytes: &[u8]) -> bool {
    bytes.starts_with(b"version https://git-lfs")
}

/// Whether it is a short script that stands in for a library, as glibc's `libc.so` does.
pub fn is_linker_script(bytes: &[u8]) -> bool {
    bytes.len() < 4096 && bytes.split(|&byte| byte == b'\n').any(is_linker_input_command)
}

fn is_linker_input_command(line: &[u8]) -> bool {
    (line.starts_with(b"GROUP") || line.starts_with(b"INPUT")) && line.contains(&b'(')
}

/// The versions of a name are compared each with each, so their number has a limit.
fn check_versions_of_names(abi: &Abi) -> Result<()> {
    for versions in abi.symbols.chunk_by(|a, b| a.name == b.name) {
        if versions.len() > limits::VERSIONS_OF_A_NAME {
            let what = format!("the number of versions of {}", shortened(&versions[0].name, 100));
            return Err(limits::exceeded(&what, limits::VERSIONS_OF_A_NAME));
        }
    }
    Ok(())
}
