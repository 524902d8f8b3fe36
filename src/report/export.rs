//! A library in the formats that packaging and the linker read.

use crate::error::{Error, Result};
use crate::heuristics::private_nodes::is_private_by_convention;
use crate::model::{
    Abi, History, InputKind, Kind, Library, Pattern, PatternSyntax, Spelling, Symbol, Version,
};
use crate::names::ReleaseNumber;
use crate::names::mangling::is_mangled;
use crate::script;
use crate::text::printable;

/// What Debian and glibc write as the version of a symbol that has none.
const NO_NODE: &str = "Base";
const DUMP_THE_LIBRARY: &str = "dump the library itself";

/// A symbols file, as `deb-symbols(5)` and `deb-src-symbols(5)` describe it.
pub fn debian(library: &Library) -> Result<String> {
    let Library { abi, history, .. } = library;
    require_versions(abi)?;
    let Some(soname) = &abi.name else {
        return Err(Error::new("this format needs a soname, which the input does not give"));
    };

    let mut rows = Vec::new();
    if !library.evidence.lacks_node_symbols {
        let tag = if may_lack_node_symbols(library) { "(optional)" } else { "" };
        for node in &abi.nodes {
            let key = format!("{0}@{0}", node.name);
            let version = minimal_version(history, node.since.as_deref(), node.unreleased);
            rows.push(DebianRow::new(format!("{tag}{key}"), key, &version));
        }
    }
    for symbol in &abi.symbols {
        // dpkg-gensymbols passes over the linker's own symbols, but not over inline copies.
        if symbol.is_toolchain_artifact() && !is_mangled(&symbol.name) {
            continue;
        }
        let key = format!("{}@{}", symbol.name, symbol.node().unwrap_or(NO_NODE));
        let tagged = match (symbol.spelling, symbol.optionality) {
            (Spelling::Demangled, None) => format!("(c++)\"{key}\""),
            (Spelling::Demangled, Some(_)) => format!("(c++|optional)\"{key}\""),
            (_, Some(_)) => format!("(optional){key}"),
            (_, None) => key.clone(),
        };
        let version = minimal_version(history, symbol.since.as_deref(), symbol.unreleased);
        rows.push(DebianRow::new(tagged, key, &version));
    }
    for pattern in abi.patterns.iter().filter(|pattern| !pattern.local) {
        // A lone `*` in no node says nothing.
        if !pattern.is_catch_all() || pattern.node.is_some() {
            let version = minimal_version(history, None, false);
            rows.push(DebianRow::new(debian_pattern(pattern)?, pattern.spelled(), &version));
        }
    }
    rows.sort();
    let lines: String = rows.into_iter().map(|row| row.line).collect();
    Ok(format!("{soname} #PACKAGE# #MINVER#\n{lines}"))
}

/// Rows sort by their symbols, whatever their tags.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct DebianRow {
    key: String,
    line: String,
}

impl DebianRow {
    fn new(tagged: String, key: String, version: &str) -> Self {
        Self { key, line: format!(" {tagged} {version}\n") }
    }
}

/// The lowest version of a package that has a symbol.
fn minimal_version(history: &History, since: Option<&str>, is_unreleased: bool) -> String {
    match &history.release {
        // To dpkg, `2.1.1~` is above `2.1-3` and `2.1+dfsg`, and below `2.1.1~rc1`.
        Some(last) if is_unreleased => format!("{}.1~", for_dpkg(history, last)),
        _ => for_dpkg(history, since.or(history.first_release()).unwrap_or("0")),
    }
}

fn for_dpkg(history: &History, version: &str) -> String {
    // A version from a symbols file is spelled for dpkg already.
    match ReleaseNumber::read(version) {
        Some(number) if history.has_release(version) => number.for_dpkg(),
        _ => version.replace("-rc", "~rc").replace(char::is_whitespace, "."),
    }
}

/// lld and mold write neither parents nor a symbol for each node, and a baseline keeps only the
/// parents.
fn may_lack_node_symbols(library: &Library) -> bool {
    let nodes = &library.abi.nodes;
    library.evidence.input == InputKind::Baseline
        && nodes.len() > 1
        && nodes.iter().all(|node| node.parents.as_ref().is_some_and(Vec::is_empty))
}

fn debian_pattern(pattern: &Pattern) -> Result<String> {
    let node = pattern.node.as_deref().unwrap_or(NO_NODE);
    let mut tags = Vec::new();
    if pattern.demangled {
        tags.push("c++");
    }
    let mut text = pattern.text.clone();
    match pattern.syntax {
        PatternSyntax::Literal => text = format!("{text}@{node}"),
        PatternSyntax::Regex => tags.push("regex"),
        PatternSyntax::NodeRegex => tags.extend(["symver", "regex"]),
        PatternSyntax::Glob if pattern.is_catch_all() => {
            tags.push("symver");
            text = node.to_owned();
        }
        PatternSyntax::Glob => {
            return Err(Error::new(format!("this format has no wildcard like {text}"))
                .help(DUMP_THE_LIBRARY));
        }
    }
    if pattern.optional {
        tags.push("optional");
    }
    Ok(format!("({})\"{text}\"", tags.join("|")))
}

/// An ABI list as glibc keeps them.
pub fn abilist(abi: &Abi) -> Result<String> {
    require(abi, "mangled names, versions, kinds and sizes", |symbol| {
        symbol.spelling == Spelling::Exact
            && symbol.version != Version::Unknown
            && symbol.kind.is_some()
            && symbol.is_data() == symbol.size.is_some()
    })?;
    let mut rows = Vec::new();
    for symbol in abi.interface() {
        let node = symbol.node().unwrap_or(NO_NODE);
        if is_private_by_convention(node) {
            continue;
        }
        let letter = match symbol.kind {
            Some(Kind::Object) => 'D',
            Some(Kind::Tls) => 'T',
            _ => 'F',
        };
        rows.push(match symbol.size {
            Some(size) => format!("{node} {} {letter} {size:#x}\n", symbol.name),
            None => format!("{node} {} {letter}\n", symbol.name),
        });
    }
    rows.sort();
    Ok(rows.concat())
}

pub fn version_script(abi: &Abi) -> Result<String> {
    require_versions(abi)?;
    script::write::version_script(abi)
}

fn require_versions(abi: &Abi) -> Result<()> {
    require(abi, "versions", |symbol| symbol.version != Version::Unknown || abi.nodes.is_empty())
}

/// Refuses to write down as fact what the input does not know, or what the format cannot spell.
fn require(abi: &Abi, facts: &str, has_facts: impl Fn(&Symbol) -> bool) -> Result<()> {
    for symbol in abi.interface() {
        let name = &symbol.name;
        let fault = if !has_facts(symbol) {
            format!("this format needs {facts}, which the input does not give for {name}")
        } else if symbol.spelling == Spelling::Prefix
            || printable(name) != *name
            || name.contains('"')
        {
            format!("this format cannot spell the name {name}")
        } else {
            continue;
        };
        return Err(Error::new(fault).help(DUMP_THE_LIBRARY));
    }
    Ok(())
}
