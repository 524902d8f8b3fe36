//! Symbol listings. Each reader records only what its format knows.

mod abilist;
mod abixml;
mod debian;
mod debian_arch;
mod ifs;
mod names;
mod nm;
mod objdump;
mod readelf;
mod rows;
pub mod script;
mod table;

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::Deserialize;

use super::text_cleanup::{self, Line, Output};
use super::{Context, noise, usage};
use crate::error::{Error, Result};
use crate::limits;
use crate::model::{InputKind, Library, NoTypes, PatternSyntax};
use crate::names::{escape_final_at, file_name};

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    /// A symgate baseline
    #[value(alias = "yaml")]
    Baseline,
    /// A Debian symbols file or template
    #[value(alias = "debian-symbols", alias = "debian-template")]
    Debian,
    /// A glibc ABI list
    #[value(alias = "glibc-abilist")]
    Abilist,
    /// libstdc++'s baseline_symbols.txt
    #[value(alias = "libstdcxx-baseline")]
    Libstdcxx,
    /// A libc++ ABI list
    #[value(alias = "libcxx-abilist")]
    Libcxx,
    /// A GNU linker version script
    VersionScript,
    /// The output of nm, in any of its layouts
    Nm,
    /// The output of readelf, eu-readelf or llvm-readelf
    Readelf,
    /// The output of objdump -T or -t
    Objdump,
    /// One name on each line
    #[value(alias = "name-list", alias = "list")]
    Names,
    /// A Windows module definition file
    #[value(alias = "windows-def")]
    Def,
    /// An LLVM interface stub
    #[value(alias = "llvm-ifs")]
    Ifs,
    /// libabigail's XML
    Abixml,
}

impl Format {
    pub fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }
}

/// Reads a listing, or a paste of several commands' listings.
pub fn read(text: &str, format: Option<Format>, context: &Context) -> Result<Vec<Library>> {
    let plain = text_cleanup::plain(text);
    let outputs = text_cleanup::outputs(&plain);
    let mut detected = Vec::new();
    for output in &outputs {
        detected.extend(match format {
            Some(format) => Some((output, format)),
            None => detect(output)?.map(|format| (output, format)),
        });
    }
    if detected.is_empty() {
        if usage::is_profile(text) {
            return Err(Error::new(
                "this is a profile, which shows what ran and not what is exported",
            )
            .help("pass it with --used-by, or read it with `symgate usage`"));
        }
        // Most text fits a name list, so it is tried last.
        let lists = outputs.iter().filter(|output| names::is_list(output));
        detected.extend(lists.map(|output| (output, Format::Names)));
    }

    let mut libraries: Vec<Library> = Vec::new();
    for (output, format) in detected {
        let earlier = libraries.len();
        for mut library in read_output(output, format, context)? {
            finish(&mut library, output)?;
            // Two commands may show one library, and then the fuller view wins.
            let same = |other: &&mut Library| other.abi.name == library.abi.name;
            match libraries[..earlier].iter_mut().find(same) {
                Some(other) if other.abi.symbols.len() < library.abi.symbols.len() => {
                    *other = library
                }
                Some(_) => {}
                None => libraries.push(library),
            }
        }
    }
    libraries.retain(|library| !is_blank(library));
    if libraries.is_empty() {
        let cause = match format {
            Some(format) => format!("no line in it reads as {}", format.name()),
            None => "this is not a library, a baseline or a listing of a known format".to_owned(),
        };
        return Err(
            Error::new(cause).help("docs/formats.md lists the formats; --input-format names one")
        );
    }
    Ok(libraries)
}

fn is_blank(library: &Library) -> bool {
    library.abi.symbols.is_empty()
        && library.abi.nodes.is_empty()
        && library.abi.patterns.is_empty()
        && library.evidence.locals.is_empty()
        && library.abi.incomplete.is_none()
        && library.abi.soname().is_none()
}

fn read_output(output: &Output, format: Format, context: &Context) -> Result<Vec<Library>> {
    let one = |library: Result<Library>| Ok(vec![library?]);
    match format {
        Format::Baseline => Ok(Vec::new()),
        Format::Debian => debian::read(output, context),
        Format::Nm => nm::read(output),
        Format::Readelf => readelf::read(output),
        Format::Objdump => objdump::read(output),
        Format::Abixml => abixml::read(output),
        Format::Abilist => one(abilist::read_glibc(output)),
        Format::Libstdcxx => one(abilist::read_libstdcxx(output)),
        Format::Libcxx => one(abilist::read_libcxx(output)),
        Format::VersionScript => one(script::read(output)),
        Format::Names => one(names::read_list(output)),
        Format::Def => one(names::read_def(output)),
        Format::Ifs => one(ifs::read(output)),
    }
}

fn finish(library: &mut Library, output: &Output) -> Result<()> {
    let wildcards =
        library.abi.patterns.iter().filter(|pattern| pattern.syntax != PatternSyntax::Literal);
    if wildcards.count() > limits::PATTERNS {
        return Err(limits::exceeded("the number of patterns", limits::PATTERNS));
    }
    let mut arguments = output.command.into_iter().flat_map(str::split_whitespace);
    let named = arguments.find(|argument| argument.contains(".so")).map(file_name);
    library.abi.name = library.abi.name.take().or(named.map(str::to_owned));
    library.abi.incomplete = library.abi.incomplete.take().or_else(|| output.known_gap());
    library.evidence.untyped_because.get_or_insert(NoTypes::Listing);
    library.evidence.input = InputKind::Listing;
    library.abi.symbols.iter_mut().for_each(|symbol| escape_final_at(&mut symbol.name));
    library.abi.sort_and_merge();
    if let Some(node) = library.abi.nodes.iter().find(|node| node.name.contains('@')) {
        return Err(Error::new(format!("the version node {} has an `@` in its name", node.name))
            .help("no linker writes that, so the listing is damaged: make it again"));
    }
    noise::mark_by_name(library);
    Ok(())
}

fn detect(output: &Output) -> Result<Option<Format>> {
    type Test = fn(&str) -> bool;
    const BY_HEADING: [(Format, Test); 3] = [
        (Format::Ifs, ifs::is_heading),
        (Format::Abixml, abixml::is_heading),
        (Format::Def, names::is_def_heading),
    ];
    const BY_ROW: [(Format, Test); 7] = [
        (Format::Debian, debian::is_row),
        (Format::Abilist, abilist::is_glibc_row),
        (Format::Libstdcxx, abilist::is_libstdcxx_row),
        (Format::Libcxx, abilist::is_libcxx_row),
        (Format::Readelf, readelf::is_row),
        (Format::Objdump, objdump::is_row),
        (Format::Nm, nm::is_row),
    ];
    let lines = &output.lines;
    let spread = lines.iter().skip(200).step_by(lines.len() / 300 + 1);
    let sample: Vec<&Line> = lines.iter().take(200).chain(spread).collect();
    let count = |test: Test| sample.iter().filter(|line| test(line.text)).count();

    if let Some(hunk) = sample.iter().find(|line| line.text.starts_with("@@ -")) {
        return Err(Error::new("this is a diff, which shows only the rows near a change")
            .at_line(hunk.number)
            .help("give the two files that it compares"));
    }
    if let Some((format, _)) = BY_HEADING.iter().find(|(_, test)| count(*test) > 0) {
        return Ok(Some(*format));
    }
    let mut scores: Vec<_> = BY_ROW.iter().map(|(format, test)| (count(*test), *format)).collect();
    scores.sort_by_key(|(rows, _)| std::cmp::Reverse(*rows));
    let [(best, format), (second, rival), ..] = scores[..] else { return Ok(None) };
    if best * 4 < sample.len() && script::is_script(output) {
        return Ok(Some(Format::VersionScript));
    }
    if second > 0 && second * 4 >= best {
        let (format, rival) = (format.name(), rival.name());
        return Err(Error::new(format!("this reads both as {format} and as {rival}"))
            .help(format!("pass --input-format {format} or --input-format {rival}")));
    }
    // One line that happens to fit does not make a page of prose a listing.
    Ok((best > 2 || (best > 0 && best * 20 >= sample.len())).then_some(format))
}
