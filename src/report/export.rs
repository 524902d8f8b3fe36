//! A library in the formats that packaging and the linker read.

use std::fmt::Write;

use crate::error::{Error, Result};
use crate::model::{
    InputKind, Kind, Library, Node, Pattern, PatternSyntax, Spelling, Symbol, Version,
};
use crate::script::write::script_entry;
use crate::text::printable;

/// Refuses to write down as fact what the input does not know.
fn require(library: &Library, what: &str, knows: impl Fn(&Symbol) -> bool) -> Result<()> {
    let is_writable = |symbol: &Symbol| {
        symbol.spelling != Spelling::Prefix
            && printable(&symbol.name) == symbol.name
            && !symbol.name.contains('"')
    };
    let fault =
        library.abi.interface().find_map(|symbol| match (knows(symbol), is_writable(symbol)) {
            (false, _) => Some(format!(
                "this format needs {what}, which the input does not give for {}",
                symbol.name
            )),
            (_, false) => Some(format!("this format cannot spell the name {}", symbol.name)),
            _ => None,
        });
    fault.map_or(Ok(()), |fault| Err(Error::new(fault).help("dump the library itself")))
}

pub fn debian(library: &Library) -> Result<String> {
    require(library, "versions", |symbol| {
        symbol.version != Version::Unknown || library.abi.nodes.is_empty()
    })?;
    let name =
        library.abi.name.as_ref().ok_or_else(|| {
            Error::new("this format needs a soname, which the input does not give")
        })?;
    let since = |own: &Option<std::sync::Arc<str>>| {
        own.as_deref().or(library.history.release.as_deref()).unwrap_or("0").replace("-rc", "~rc")
    };
    let mut rows: Vec<(String, String)> = Vec::new();
    // lld and mold write neither parents nor markers, and a baseline keeps only the parents.
    let has_no_parents = library.abi.nodes.len() > 1
        && library.abi.nodes.iter().all(|n| n.parents.as_ref().is_some_and(Vec::is_empty));
    let marker_tag = if library.evidence.input == InputKind::Baseline && has_no_parents {
        "(optional)"
    } else {
        ""
    };
    for Node { name, since: own, .. } in
        library.abi.nodes.iter().filter(|_| !library.evidence.lacks_node_symbols)
    {
        rows.push((format!("{name}@{name}"), format!("{marker_tag}{name}@{name} {}", since(own))));
    }
    for symbol in library
        .abi
        .symbols
        .iter()
        .filter(|symbol| !symbol.is_toolchain_artifact() || symbol.name.starts_with("_Z"))
    {
        let key = format!("{}@{}", symbol.name, symbol.node().unwrap_or("Base"));
        let subject = match (symbol.spelling, symbol.optionality) {
            (Spelling::Demangled, None) => format!("(c++)\"{key}\""),
            (Spelling::Demangled, Some(_)) => format!("(c++|optional)\"{key}\""),
            (_, Some(_)) => format!("(optional){key}"),
            (_, None) => key.clone(),
        };
        rows.push((key, format!("{subject} {}", since(&symbol.since))));
    }
    for pattern in library.abi.patterns.iter().filter(|pattern| !pattern.local) {
        rows.extend(
            debian_pattern(pattern)?
                .map(|subject| (pattern.spelled(), format!("{subject} {}", since(&None)))),
        );
    }
    rows.sort();
    Ok(rows
        .iter()
        .fold(format!("{name} #PACKAGE# #MINVER#\n"), |out, (_, row)| out + " " + row + "\n"))
}

fn debian_pattern(pattern: &Pattern) -> Result<Option<String>> {
    let node = pattern.node.as_deref().unwrap_or("Base");
    let (tag, subject) = match pattern.syntax {
        _ if pattern.is_catch_all() && pattern.node.is_none() => return Ok(None),
        _ if pattern.is_catch_all() => ("symver", node.to_owned()),
        PatternSyntax::Literal => ("", format!("{}@{node}", pattern.text)),
        PatternSyntax::Regex => ("regex", pattern.text.clone()),
        PatternSyntax::NodeRegex => ("symver|regex", pattern.text.clone()),
        PatternSyntax::Glob => {
            return Err(Error::new(format!("this format has no wildcard like {}", pattern.text))
                .help("dump the library itself"));
        }
    };
    let tags = [
        if pattern.demangled { "c++" } else { "" },
        tag,
        if pattern.optional { "optional" } else { "" },
    ];
    Ok(Some(format!(
        "({})\"{subject}\"",
        tags.into_iter().filter(|tag| !tag.is_empty()).collect::<Vec<_>>().join("|")
    )))
}

pub fn abilist(library: &Library) -> Result<String> {
    require(library, "mangled names, versions, kinds and sizes", |symbol| {
        symbol.spelling == Spelling::Exact
            && symbol.version != Version::Unknown
            && symbol.kind.is_some()
            && symbol.is_data() == symbol.size.is_some()
    })?;
    let row = |symbol: &Symbol| {
        let size = symbol.size.map(|size| format!(" {size:#x}")).unwrap_or_default();
        let letter = match symbol.kind {
            Some(Kind::Object) => 'D',
            Some(Kind::Tls) => 'T',
            _ => 'F',
        };
        format!("{} {} {letter}{size}\n", symbol.node().unwrap_or("Base"), symbol.name)
    };
    let public = library
        .abi
        .interface()
        .filter(|symbol| !symbol.node().is_some_and(|node| node.ends_with("_PRIVATE")));
    let mut rows: Vec<String> = public.map(row).collect();
    rows.sort();
    Ok(rows.concat())
}

pub fn version_script(library: &Library) -> Result<String> {
    require(library, "versions", |symbol| {
        symbol.version != Version::Unknown || library.abi.nodes.is_empty()
    })?;
    if let Some(pattern) = library
        .abi
        .patterns
        .iter()
        .find(|p| matches!(p.syntax, PatternSyntax::Regex | PatternSyntax::NodeRegex))
    {
        return Err(Error::new(format!(
            "a version script has no regular expression like {}",
            pattern.text
        ))
        .help("dump the library itself"));
    }
    let mut groups = library.abi.by_node();
    let (_, unversioned) = groups.remove(0);
    // ld has no way to say "no version" beside named nodes, other than not hiding the rest.
    let mut hides_rest = library.abi.nodes.is_empty() || unversioned.is_empty();
    hides_rest &=
        !library.abi.patterns.iter().any(|pattern| pattern.is_catch_all() && !pattern.local);
    if library.abi.nodes.is_empty() {
        groups.push((None, unversioned));
    }
    let mut out = String::new();
    let mut written: Vec<&str> = Vec::new();
    while !groups.is_empty() {
        // A parent must be defined before its child, and the first node must stay the first.
        let parents =
            |node: Option<&'_ Node>| node.and_then(|node| node.parents.clone()).unwrap_or_default();
        let is_ready =
            |node: Option<&Node>| parents(node).iter().all(|parent| written.contains(&&**parent));
        let first = groups.iter().position(|(node, _)| node.is_some_and(|node| node.first));
        let (node, symbols) = groups.remove(
            first.or_else(|| groups.iter().position(|(node, _)| is_ready(*node))).unwrap_or(0),
        );
        let name = node.map(|node| &*node.name);
        let mut entries: Vec<String> = symbols
            .iter()
            .map(|s| script_entry(&s.name, true, s.spelling == Spelling::Demangled))
            .collect();
        let own = library
            .abi
            .patterns
            .iter()
            .filter(|pattern| !pattern.local && pattern.node.as_deref() == name);
        entries.extend(
            own.map(|p| script_entry(&p.text, p.syntax == PatternSyntax::Literal, p.demangled)),
        );
        let _ = writeln!(out, "{}{{", name.map(|name| format!("{name} ")).unwrap_or_default());
        if !entries.is_empty() {
            out.extend(["  global:\n".to_owned()].into_iter().chain(entries));
        }
        out.push_str(if hides_rest && written.is_empty() { "  local:\n    *;\n" } else { "" });
        let known: String = parents(node)
            .iter()
            .filter(|p| written.contains(&&***p))
            .map(|p| format!(" {p}"))
            .collect();
        let _ = writeln!(out, "}}{known};{}", if groups.is_empty() { "" } else { "\n" });
        written.extend(name);
    }
    Ok(out)
}
