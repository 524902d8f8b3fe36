//! Listings: text that names a library's exports. Each reader records only what its format knows.
//!
//! A new format is a file that defines a `READER`, and an entry in the table below.

mod abilist;
mod abireport;
pub mod abixml;
mod debian;
mod debian_arch;
mod def;
mod detect;
mod dumpbin;
mod elf_terms;
mod format;
mod glibc;
mod ifs;
mod libcxx;
mod libstdcxx;
mod name_list;
mod nm;
mod objdump;
mod placeholders;
mod readelf;
mod rows;
pub mod script;
mod symvers;
mod table;
mod tbd;

use super::Context;
use super::text_cleanup::{self, Output};
use crate::error::{Error, Result};
use crate::limits;
use crate::model::raw::RawTypes;
use crate::model::{Abi, InputKind, Library, NoTypes, PatternSyntax};
use crate::names::{escape_final_at, file_name};

// Each entry has the help text, the name with any aliases for the command line, and the reader.
format::formats! {
    /// A symgate baseline
    Baseline("baseline", "yaml") => format::NOT_A_LISTING,
    /// A Debian symbols file or template
    Debian("debian", "debian-symbols", "debian-template") => debian::READER,
    /// A glibc ABI list
    Abilist("abilist", "glibc-abilist") => glibc::READER,
    /// libstdc++'s baseline_symbols.txt
    Libstdcxx("libstdcxx", "libstdcxx-baseline") => libstdcxx::READER,
    /// A libc++ ABI list
    Libcxx("libcxx", "libcxx-abilist") => libcxx::READER,
    /// A GNU linker version script
    VersionScript("version-script") => script::READER,
    /// The output of nm, in any of its layouts
    Nm("nm") => nm::READER,
    /// The output of readelf, eu-readelf or llvm-readelf
    Readelf("readelf") => readelf::READER,
    /// The output of objdump -T or -t
    Objdump("objdump") => objdump::READER,
    /// One name on each line
    Names("names", "name-list", "list") => name_list::READER,
    /// A Windows module definition file
    Def("def", "windows-def") => def::READER,
    /// An LLVM interface stub
    Ifs("ifs", "llvm-ifs") => ifs::READER,
    /// libabigail's XML
    Abixml("abixml") => abixml::READER,
    /// soname:symbol lines, as Solus and Clear Linux keep them
    Abireport("abireport") => abireport::READER,
    /// Apple's text-based stub of a dylib
    Tbd("tbd") => tbd::READER,
    /// The output of dumpbin /exports
    Dumpbin("dumpbin") => dumpbin::READER,
    /// A Solaris or illumos mapfile
    Mapfile("mapfile") => script::MAPFILE_READER,
    /// A Linux kernel's Module.symvers
    Symvers("symvers") => symvers::READER,
}

/// A library as a listing has it.
pub struct Listed {
    pub library: Library,
    /// What its symbols refer to, in the one format that has types.
    pub types: Option<RawTypes>,
}

impl From<Library> for Listed {
    fn from(library: Library) -> Self {
        Self { library, types: None }
    }
}

/// Reads a listing, or a paste of several commands' listings. Without a `format`, each is read as
/// what it looks like.
pub fn read(text: &str, format: Option<Format>, context: &Context) -> Result<Vec<Listed>> {
    let plain = text_cleanup::plain(text);
    let outputs = text_cleanup::outputs(&plain);
    let listings = match format {
        Some(format) => outputs.iter().map(|output| detect::Listing { output, format }).collect(),
        None => detect::listings(text, &outputs)?,
    };

    let mut libraries = Vec::new();
    for detect::Listing { output, format } in listings {
        let mut shown = match format {
            Format::Abixml => abixml::read(output, context)?,
            _ => (format.reader().read)(output, context)?.into_iter().map(Listed::from).collect(),
        };
        for listed in &mut shown {
            finish(&mut listed.library, output)?;
        }
        merge_views(&mut libraries, shown, output)?;
    }
    libraries.retain(|listed| !is_blank(&listed.library));
    if libraries.is_empty() {
        return Err(nothing_read(format));
    }
    Ok(libraries)
}

/// Fills in and checks what is the same for every format.
fn finish(library: &mut Library, output: &Output) -> Result<()> {
    check_pattern_count(&library.abi)?;
    if library.abi.name.is_none() {
        library.abi.name = output.command.and_then(library_named_in);
    }
    if library.abi.incomplete.is_none() {
        library.abi.incomplete = output.known_gap();
    }
    library.evidence.untyped_because.get_or_insert(NoTypes::Listing);
    library.evidence.input = InputKind::Listing;
    for symbol in &mut library.abi.symbols {
        escape_final_at(&mut symbol.name);
    }
    library.abi.sort_and_merge();
    check_node_names(&library.abi)?;
    Ok(())
}

fn check_pattern_count(abi: &Abi) -> Result<()> {
    let wildcards = abi.patterns.iter().filter(|pattern| pattern.syntax != PatternSyntax::Literal);
    if wildcards.count() > limits::PATTERNS {
        return Err(limits::exceeded("the number of patterns", limits::PATTERNS));
    }
    Ok(())
}

fn check_node_names(abi: &Abi) -> Result<()> {
    if let Some(node) = abi.nodes.iter().find(|node| node.name.contains('@')) {
        return Err(Error::new(format!("the version node {} has an `@` in its name", node.name))
            .help("no linker writes that, so the listing is damaged: make it again"));
    }
    Ok(())
}

/// The library's file name in a command such as `nm -D /usr/lib/libz.so.1`.
fn library_named_in(command: &str) -> Option<String> {
    let path = command.split_whitespace().find(|argument| argument.contains(".so"))?;
    Some(file_name(path).to_owned())
}

/// Adds what one more command shows. Where an earlier one showed the same library, the fuller
/// view wins.
fn merge_views(libraries: &mut Vec<Listed>, shown: Vec<Listed>, output: &Output) -> Result<()> {
    let earlier_count = libraries.len();
    for mut listed in shown {
        let name = &listed.library.abi.name;
        let earlier = &mut libraries[..earlier_count];
        let Some(kept) = earlier.iter_mut().find(|kept| kept.library.abi.name == *name) else {
            libraries.push(listed);
            continue;
        };
        if fullness(&kept.library.abi) < fullness(&listed.library.abi) {
            std::mem::swap(kept, &mut listed);
        }
        if !shows_all_of(&kept.library.abi, &listed.library.abi) {
            return Err(Error::new("this listing and an earlier one each have names of their own")
                .at_line(output.lines.first().map_or(1, |line| line.number))
                .help("keep one of them, or remove the prompt between them if they are one list"));
        }
    }
    Ok(())
}

fn fullness(abi: &Abi) -> (usize, usize) {
    (abi.symbols.len(), abi.patterns.len())
}

/// Whether no name is lost if `other` is dropped.
fn shows_all_of(fuller: &Abi, other: &Abi) -> bool {
    if fuller.patterns != other.patterns {
        // Demangled or shortened names cannot be matched here, so the library's name decides.
        if fuller.name.is_some() {
            return true;
        }
        if !other.patterns.is_empty() {
            return false;
        }
    }
    let known = &fuller.symbols;
    other.symbols.iter().all(|symbol| known.binary_search_by(|k| k.name.cmp(&symbol.name)).is_ok())
}

fn is_blank(library: &Library) -> bool {
    library.abi.symbols.is_empty()
        && library.abi.nodes.is_empty()
        && library.abi.patterns.is_empty()
        && library.evidence.locals.is_empty()
        && library.abi.incomplete.is_none()
        && library.abi.soname().is_none()
}

fn nothing_read(format: Option<Format>) -> Error {
    let cause = match format {
        Some(format) => format!("no line in it reads as {}", format.name()),
        None => "this is not a library, a baseline or a listing of a known format".to_owned(),
    };
    Error::new(cause).help("`symgate explain formats` lists them; --input-format names one")
}
