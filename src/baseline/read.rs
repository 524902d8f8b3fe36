//! Baseline to model.

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::document::{Document, Entries, Fact, NodeEntry, Number, Optional, PatternEntry};
use super::document::{SymbolEntry, TextOr, TypeEntry};
use super::{CLOSING, FORMAT, LineIndex, NO_NODE, OPENING, type_syntax};
use crate::error::{Error, Result};
use crate::model::{
    Abi, Base, Binding, Body, Definition, Enum, Enumerator, Evidence, History, InputKind, Kind,
    Library, Member, Naming, NoTypes, Node, Optionality, Pattern, PatternSyntax, Record,
    Requirement, Symbol, Type, TypeId, Version, Virtual, Visibility,
};
use crate::text::shortened;
use crate::yaml;

const RESTORE: &str = "restore it from version control, or write it again with `symgate dump`";

pub fn is_baseline(text: &str) -> bool {
    let has_key = |key: &str| text.starts_with(key) || text.contains(&format!("\n{key}"));
    text.contains(OPENING)
        || (has_key("format:")
            && (has_key("symbols:") || has_key("library:") || has_key("target:")))
}

/// Reads a baseline, which has one YAML document for each library.
pub fn read(text: &str) -> Result<Vec<Library>> {
    yaml::check_merged(text)?;
    let text = &*without_surroundings(text);
    check_format(text)?;
    if text.contains(OPENING) && !text.lines().any(|line| line.trim_end() == CLOSING) {
        return Err(Error::new(format!(
            "the baseline is cut off: its last line, `{CLOSING}`, is missing"
        ))
        .at_line(text.lines().count())
        .help(RESTORE));
    }
    let documents: Vec<Document> =
        yaml::documents_from_str(text).map_err(|error| error.help(RESTORE))?;
    if documents.is_empty() {
        return Err(Error::new("the baseline is empty").help(RESTORE));
    }
    let located = |(key, cause): Fault| {
        let error = Error::new(format!("{}: {cause}", shortened(&key, 100))).help(RESTORE);
        LineIndex::new(text).line_of(&key).into_iter().fold(error, Error::at_line)
    };
    documents.into_iter().map(|document| library(document).map_err(located)).collect()
}

/// Blanks a title and Markdown fences around a pasted baseline. Its lines keep their numbers.
fn without_surroundings(text: &str) -> Cow<'_, str> {
    let (before, rest) = text.split_at(text.find(&format!("\n{OPENING}")).unwrap_or(0));
    if before.is_empty() || before.contains("format:") {
        return Cow::Borrowed(text);
    }
    let fenced = rest.split("\n```").next().unwrap_or(rest);
    Cow::Owned("\n".repeat(before.matches('\n').count()) + fenced)
}

/// A newer format may have keys that this version does not know, so its number is read first.
fn check_format(text: &str) -> Result<()> {
    for (index, line) in text.lines().enumerate() {
        let value = line.strip_prefix("format:").and_then(|rest| rest.split('#').next());
        if let Some(format) = value.and_then(|value| value.trim().parse::<u64>().ok())
            && format > FORMAT.into()
        {
            return Err(Error::new(format!(
                "the baseline has format {format}, newer than the {FORMAT} that this symgate reads"
            ))
            .at_line(index + 1)
            .help("upgrade symgate"));
        }
    }
    Ok(())
}

/// The key of the entry that is wrong, and what is wrong with it.
type Fault = (String, String);
type Names = FxHashMap<String, TypeId>;

fn library(document: Document) -> Result<Library, Fault> {
    if document.format != FORMAT {
        return Err(("format".to_owned(), format!("there is no format {}", document.format)));
    }
    let default_naming = if document.library.is_some() { Naming::Soname } else { Naming::Unknown };
    let requirement = |(library, versions)| Requirement { library, versions };
    let mut library = Library {
        abi: Abi {
            name: document.library,
            naming: document.named_by.unwrap_or(default_naming),
            target: document.target.map(crate::target::named),
            compatibility: document.compatibility,
            incomplete: document.incomplete,
            omits: document.omits,
            reexports: document.reexports,
            patterns: document.patterns.into_iter().map(pattern).collect::<Result<_, _>>()?,
            ..Abi::default()
        },
        history: History { release: document.release, accepted: document.accepted },
        evidence: Evidence { untyped_because: Some(NoTypes::Baseline), ..Evidence::default() },
        ..Library::default()
    };
    // Only a binary tells what it needs, and only a binary shows its nodes' parents and order.
    library.abi.nodes = nodes(document.nodes.unwrap_or_default(), document.requires.is_some());
    library.abi.requires =
        document.requires.map(|all| all.0.into_iter().map(requirement).collect());
    library.evidence.has_version_table = true;
    library.evidence.input = InputKind::Baseline;
    library.abi.sort_and_merge();

    let types = document.types.unwrap_or_default().0;
    let mut declare =
        |name: &String| (name.clone(), library.abi.types.push(Definition::opaque(name.clone())));
    let names: Names = types.iter().map(|(name, _)| declare(name)).collect();
    for (name, entry) in types {
        let id = names[&name];
        library.abi.types[id].body = body(entry, &names).map_err(|cause| (name, cause))?;
    }
    let nodes = library.abi.nodes.iter().map(|node| (&*node.name, &node.name)).collect();
    let read_symbol = |(key, entry): (String, _)| {
        symbol(&key, entry, &nodes, &document.unknown, &names).map_err(|cause| (key, cause))
    };
    library.abi.symbols =
        document.symbols.0.into_iter().map(read_symbol).collect::<Result<_, _>>()?;

    let repeats =
        |library: &Library| library.abi.symbols.iter().map(|s| u64::from(s.repeats)).sum::<u64>();
    let stated = repeats(&library);
    library.abi.sort_and_merge();
    match library.abi.symbols.iter().find(|symbol| symbol.repeats > 0) {
        Some(symbol) if repeats(&library) > stated => Err((
            symbol.spelled(),
            "it is listed both as the default version and as not".to_owned(),
        )),
        _ => Ok(library),
    }
}

fn nodes(entries: Entries<NodeEntry>, from_binary: bool) -> Vec<Node> {
    let order_is_implied = from_binary && entries.0.iter().all(|(_, entry)| entry.first.is_none());
    let node = |(name, entry): (String, NodeEntry)| Node {
        parents: (from_binary || !entry.parents.is_empty())
            .then(|| entry.parents.into_iter().map(Arc::from).collect()),
        first: entry.first == Some(true),
        private: false,
        unreleased: entry.unreleased,
        since: entry.since.map(Arc::from),
        name: name.into(),
    };
    let mut nodes: Vec<Node> = entries.0.into_iter().map(node).collect();
    let lowest = nodes.iter_mut().min_by(|a, b| crate::names::version_order(&a.name, &b.name));
    if let Some(lowest) = lowest.filter(|_| order_is_implied) {
        lowest.first = true;
    }
    nodes
}

fn pattern(entry: PatternEntry) -> Result<Pattern, Fault> {
    let fault = |cause: String| ("patterns".to_owned(), cause);
    let (text, syntax) = match (entry.name, entry.glob, entry.regex, entry.node_regex) {
        (Some(text), None, None, None) => (text, PatternSyntax::Literal),
        (None, Some(text), None, None) => (text, PatternSyntax::Glob),
        (None, None, Some(text), None) => (text, PatternSyntax::Regex),
        (None, None, None, Some(text)) => (text, PatternSyntax::NodeRegex),
        _ => return Err(fault("each needs one of name, glob, regex and node-regex".to_owned())),
    };
    if matches!(syntax, PatternSyntax::Regex | PatternSyntax::NodeRegex) {
        crate::names::regex(&text).map_err(|error| fault(error.to_string()))?;
    }
    let PatternEntry { node, demangled, optional, local, .. } = entry;
    Ok(Pattern { text, syntax, demangled, node: node.map(Arc::from), optional, local })
}

fn symbol(
    key: &str,
    entry: TextOr<SymbolEntry>,
    nodes: &FxHashMap<&str, &Arc<str>>,
    unknown: &[Fact],
    names: &Names,
) -> Result<Symbol, String> {
    let entry = match entry {
        TextOr::Details(entry) => *entry,
        TextOr::Text(text) if text == "function" => SymbolEntry::default(),
        TextOr::Text(text) => SymbolEntry { r#type: Some(text), ..SymbolEntry::default() },
    };
    let knows = |fact| !unknown.contains(&fact) && !entry.unknown.contains(&fact);
    let nodeless = if knows(Fact::Version) { Version::Unversioned } else { Version::Unknown };
    let (name, version) =
        match key.rsplit_once('@').map(|(name, node)| (name, node, nodes.get(node))) {
            None => (key, nodeless),
            Some((name, NO_NODE, None)) => (name, nodeless),
            Some((_, node, None)) => return Err(format!("its node {node} is not under `nodes:`")),
            Some((name, _, Some(node))) => {
                let default = name.strip_suffix('@');
                let mark = knows(Fact::Default).then_some(default.is_some());
                (default.unwrap_or(name), Version::node(Arc::clone(node), mark))
            }
        };
    let kind = entry.kind.or(knows(Fact::Kind).then_some(Kind::Function));
    Ok(Symbol {
        kind,
        size: entry.size,
        ty: entry.r#type.as_deref().map(|text| parse_type(text, names)).transpose()?,
        writable: entry
            .writable
            .or((kind == Some(Kind::Object) && knows(Fact::Writable)).then_some(true)),
        binding: entry.binding.or(knows(Fact::Binding).then_some(Binding::Global)),
        visibility: entry.visibility.or(knows(Fact::Visibility).then_some(Visibility::Default)),
        optionality: entry.optional.map(|why| match why {
            Optional::Tagged => Optionality::Tagged,
            Optional::MaybeInline => Optionality::MaybeInline,
        }),
        spelling: entry.spelling,
        repeats: entry.repeats,
        unreleased: entry.unreleased,
        since: entry.since.map(Arc::from),
        ordinal: entry.ordinal,
        forward: entry.forward.map(Box::from),
        ..Symbol::new(name, version)
    })
}

fn parse_type(text: &str, names: &Names) -> Result<Type, String> {
    type_syntax::parse(text, names).map_err(|cause| format!("cannot read its type: {cause}"))
}

fn body(entry: TextOr<TypeEntry>, names: &Names) -> Result<Body, String> {
    let entry = match entry {
        TextOr::Details(entry) => *entry,
        TextOr::Text(text) if text == "opaque" => return Ok(Body::OPAQUE),
        TextOr::Text(text) => {
            return Err(format!("expected `opaque` or a definition, found `{text}`"));
        }
    };
    if let Some(holds) = entry.holds {
        let id = |name: &String| {
            names.get(name).copied().ok_or(format!("`{name}` is not under `types:`"))
        };
        return Ok(Body::Opaque { holds: holds.iter().map(id).collect::<Result<_, _>>()? });
    }
    let size = entry.size.ok_or("it has no size")?;
    if let Some(class) = entry.scalar {
        return Ok(Body::Scalar { class, size });
    }
    if let Some(values) = entry.values {
        return Ok(Body::Enum(Enum { size, enumerators: enumerators(values)? }));
    }
    let mut record = Record {
        size,
        align: entry.align,
        by_reference: entry.by_reference,
        tail_reused: entry.tail_reused,
        variants: enumerators(entry.variants.unwrap_or_default())?,
        ..Record::default()
    };
    for base in entry.bases {
        if base.r#virtual == base.offset.is_some() {
            return Err("a base has either an offset or `virtual: true`".to_owned());
        }
        record.bases.push(Base { ty: parse_type(&base.r#type, names)?, offset: base.offset });
    }
    for member in entry.members {
        let bit_offset =
            member.offset.checked_mul(8).and_then(|bits| bits.checked_add(member.bit.into()));
        record.members.push(Member {
            bit_offset: bit_offset.ok_or("an offset is too large")?,
            ty: parse_type(&member.r#type, names)?,
            name: member.name,
            width: member.width,
        });
    }
    for method in entry.virtuals {
        let ty = method.r#type.map(|text| parse_type(&text, names)).transpose()?;
        record.virtuals.push(Virtual { name: method.name, slot: method.slot, ty });
    }
    Ok(Body::Record(record))
}

fn enumerators(entries: Entries<Number>) -> Result<Vec<Enumerator>, String> {
    let enumerator = |(name, Number(text)): (String, Number)| match text.parse() {
        Ok(value) => Ok(Enumerator { name, value }),
        Err(_) => Err(format!("the value of {name} is not an integer")),
    };
    entries.0.into_iter().map(enumerator).collect()
}
