//! The ABI lists that glibc, libstdc++ and libc++ keep in their sources.

use super::rows::{self, is_name, number, split_version};
use super::table::kind_named;
use crate::error::Result;
use crate::model::{Kind, Library, Node, Omission, Symbol, Version};
use crate::read::text_cleanup::Output;

enum Row {
    Export(Symbol),
    Marker(String),
    Import,
}

/// Reads every line with `row`, and reports those that only resemble one.
fn read_rows(
    output: &Output,
    (expected, is_row): (&str, fn(&str) -> bool),
    resembles: impl Fn(&str) -> bool,
    mut row: impl FnMut(&str) -> Option<Row>,
) -> Result<Library> {
    let mut library = Library::default();
    for (position, line) in output.lines.iter().enumerate() {
        let text = line.text.trim();
        let may_be_cut = output.ends_mid_line && position + 1 == output.lines.len();
        match row(text) {
            Some(Row::Export(symbol)) => library.abi.symbols.push(symbol),
            Some(Row::Marker(node)) => library.abi.nodes.push(Node::new(node)),
            Some(Row::Import) => {}
            None if resembles(text) || (may_be_cut && !text.contains(' ')) => {
                library.abi.incomplete = Some(rows::unreadable(output, line, expected, is_row)?);
            }
            None => {}
        }
    }
    Ok(library)
}

fn export(name: &str, version: Version, kind: Kind, size: Option<u64>) -> Row {
    Row::Export(Symbol { kind: Some(kind), size, ..Symbol::new(name, version) })
}

pub fn is_glibc_row(text: &str) -> bool {
    glibc_row(text, Some("NODE")).is_some()
}

pub fn read_glibc(output: &Output) -> Result<Library> {
    // Up to 2.22, a node has a line of its own, which in 2.14 also lists machines.
    let is_grouped =
        output.lines.iter().any(|l| is_glibc_row(l.text) && glibc_row(l.text, None).is_none());
    let is_node = |word: &str| is_name(word) && word.contains('_') && word.contains('.');
    let resembles = |text: &str| match text.split_whitespace().collect::<Vec<_>>()[..] {
        [name, letter, ..] if is_grouped => is_name(name) && letter.len() == 1,
        [first, ref rest @ ..] => !is_grouped && is_node(first) && rest.len() < 4,
        [] => false,
    };
    let mut group: Option<String> = None;
    let row = |text: &str| {
        let found = glibc_row(text, group.as_deref().filter(|_| is_grouped));
        let heading = text.split_whitespace().next().filter(|word| is_grouped && is_node(word));
        found.or_else(|| Some(Row::Marker(group.insert(heading?.to_owned()).clone())))
    };
    let mut library =
        read_rows(output, ("NODE name F|D|T [0xSIZE]", is_glibc_row), resembles, row)?;
    library.abi.omits = vec![Omission::EmptyNodes, Omission::PrivateNodes, Omission::ExactKinds];
    Ok(library)
}

fn glibc_row(text: &str, group: Option<&str>) -> Option<Row> {
    let words: Vec<&str> = text.split_whitespace().take(5).collect();
    let (before, letter, size) = match words[..] {
        [ref before @ .., letter @ ("F" | "A" | "O")] => (before, letter, None),
        [ref before @ .., letter @ ("D" | "T"), size] if size.starts_with("0x") => {
            (before, letter, Some(number(size)?))
        }
        _ => return None,
    };
    let (node, name) = match before {
        [node, name] => (*node, *name),
        [name] => (group?, *name),
        _ => return None,
    };
    let version = if node == "Base" { Version::Unversioned } else { Version::node(node, None) };
    (is_name(node) && is_name(name)).then(|| match letter {
        "A" => Row::Marker(name.to_owned()),
        "D" => export(name, version, Kind::Object, size),
        "T" => export(name, version, Kind::Tls, size),
        _ => export(name, version, Kind::Function, None),
    })
}

pub fn is_libstdcxx_row(text: &str) -> bool {
    libstdcxx_row(text.trim()).is_some()
}

pub fn read_libstdcxx(output: &Output) -> Result<Library> {
    let resembles =
        |text: &str| text.split_once(':').is_some_and(|(kind, _)| kind_named(kind).is_some());
    let format =
        ("FUNC:name@@NODE or OBJECT:size:name@@NODE", is_libstdcxx_row as fn(&str) -> bool);
    let mut library = read_rows(output, format, resembles, libstdcxx_row)?;
    let is_undeclared =
        |symbol: &Symbol| !library.abi.nodes.iter().any(|n| Some(&*n.name) == symbol.node());
    if output.ends_mid_line
        && !library.abi.nodes.is_empty()
        && library.abi.symbols.last().is_some_and(is_undeclared)
    {
        library.abi.symbols.pop();
        library.abi.incomplete = output.lines.last().map(rows::cut_at);
    } else if library.abi.nodes.is_empty()
        && library.abi.symbols.iter().all(|s| !s.is_data() && s.node().is_some())
    {
        library.abi.incomplete = Some("it ends before its OBJECT rows".to_owned());
    }
    library.abi.omits = vec![Omission::Tls, Omission::ExactKinds];
    Ok(library)
}

fn libstdcxx_row(text: &str) -> Option<Row> {
    let (kind, rest) = text.split_once(':')?;
    let kind = kind_named(kind)?.ok()?;
    let (size, rest) = match kind {
        Kind::Object | Kind::Tls => {
            rest.split_once(':').and_then(|(n, rest)| Some((Some(number(n)?), rest)))?
        }
        _ => (None, rest),
    };
    let (name, version) = split_version(rest);
    is_name(name).then(|| match version {
        None if size == Some(0) => Row::Marker(name.to_owned()),
        Some((node, _)) if node == name => Row::Marker(name.to_owned()),
        None => export(name, Version::Unversioned, kind, size),
        Some((node, default)) => export(name, Version::node(node, Some(default)), kind, size),
    })
}

pub fn is_libcxx_row(text: &str) -> bool {
    libcxx_row(text.trim()).is_some()
}

pub fn read_libcxx(output: &Output) -> Result<Library> {
    let format =
        ("{'is_defined': True, 'name': '…', 'type': 'FUNC'}", is_libcxx_row as fn(&str) -> bool);
    let mut library = read_rows(output, format, |text| text.starts_with("{'"), libcxx_row)?;
    // Apple's lists keep the underscore that Mach-O puts before every name.
    if library.abi.symbols.iter().any(|symbol| symbol.name.starts_with("__Z")) {
        for symbol in library.abi.symbols.iter_mut().filter(|symbol| symbol.name.starts_with('_')) {
            symbol.name.remove(0);
            symbol.size = None;
        }
    }
    library.abi.omits = vec![Omission::Nodes, Omission::ExactKinds];
    Ok(library)
}

/// A Python dictionary, whose values hold neither commas nor colons.
fn libcxx_row(text: &str) -> Option<Row> {
    let pairs = text.strip_prefix('{')?.strip_suffix('}')?.split(',');
    let bare = |text| str::trim(text).trim_matches(['\'', '"']);
    let pairs: Vec<(&str, &str)> = pairs
        .map(|pair| pair.split_once(':').map(|(k, v)| (bare(k), bare(v))))
        .collect::<Option<_>>()?;
    let get = |key: &str| pairs.iter().find(|(other, _)| *other == key).map(|(_, value)| *value);
    let (name, version) = split_version(get("name")?);
    let kind = get("type")?;
    if get("is_defined") == Some("False") || kind == "U" {
        return Some(Row::Import);
    }
    let version =
        version.map_or(Version::Unknown, |(node, default)| Version::node(node, Some(default)));
    let mut symbol = Symbol::new(name, version);
    symbol.kind = kind_named(kind).and_then(Result::ok);
    symbol.size = get("size").and_then(number).filter(|_| symbol.is_data());
    Some(Row::Export(symbol))
}
