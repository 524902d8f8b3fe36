//! Model to baseline: one line for each symbol, member and enumerator.

use std::fmt::{Display, Write};

use rayon::prelude::*;
use serde::Serialize;

use super::document::{Fact, Optional};
use super::{CLOSING, FORMAT, NO_NODE, OPENING};
use crate::model::{
    Binding, Body, Enumerator, Kind, Library, Naming, Optionality, PatternSyntax, Record, Spelling,
    Symbol, Type, Types, Version, Visibility,
};
use crate::names::demangle::demangle;
use crate::text::{printable, shortened};
use crate::yaml::{list, scalar, write_key};

const FACTS: [Fact; 7] = [
    Fact::Version,
    Fact::Default,
    Fact::Kind,
    Fact::Size,
    Fact::Binding,
    Fact::Visibility,
    Fact::Writable,
];

/// The most of a demangled name that a comment shows.
const COMMENT_CHARS: usize = 400;

pub fn write<'a>(libraries: impl IntoIterator<Item = &'a Library>) -> String {
    let libraries: Vec<&Library> = libraries.into_iter().collect();
    let mut out = format!("{OPENING} Review changes here; update it with `symgate accept`.\n");
    for (position, library) in libraries.iter().enumerate() {
        out.push_str(if position > 0 { "---\n" } else { "" });
        // A file's name is no part of its ABI, and is needed only to tell libraries apart.
        write_identity(
            &mut out,
            library,
            library.abi.naming == Naming::Soname || libraries.len() > 1,
        );
        let symbols: Vec<&Symbol> =
            library.abi.by_node().into_iter().flat_map(|(_, all)| all).collect();
        let unknown = unknown_to_all(&symbols);
        write_line(&mut out, "unknown", (!unknown.is_empty()).then(|| words(&unknown)));
        write_line(
            &mut out,
            "omits",
            (!library.abi.omits.is_empty()).then(|| words(&library.abi.omits)),
        );
        write_accepted(&mut out, library);
        write_requirements(&mut out, library);
        write_nodes(&mut out, library);
        out.push_str(if symbols.is_empty() { "symbols: {}\n" } else { "symbols:\n" });
        out.par_extend(symbols.par_iter().map(|symbol| symbol_line(symbol, library, &unknown)));
        write_patterns(&mut out, library);
        write_types(&mut out, library);
    }
    out + CLOSING + "\n"
}

/// A flow mapping that is built up field by field.
#[derive(Default)]
struct Fields(String);

impl Fields {
    fn add(&mut self, key: &str, value: Option<impl Display>) -> &mut Self {
        if let Some(value) = value {
            let separator = if self.0.is_empty() { "" } else { ", " };
            let _ = write!(self.0, "{separator}{key}: {value}");
        }
        self
    }

    fn text(&mut self, key: &str, value: Option<&str>) -> &mut Self {
        self.add(key, value.map(scalar))
    }

    fn flag(&mut self, key: &str, is_set: bool) -> &mut Self {
        self.add(key, is_set.then_some(true))
    }

    fn write(&self, out: &mut String, before: &str) {
        out.extend([before, "{", &self.0, "}\n"]);
    }
}

/// The name that serde gives a variant, so that writing and reading cannot drift apart.
fn word(variant: impl Serialize) -> String {
    serde_json::to_string(&variant).unwrap_or_default().replace('"', "")
}

fn words(variants: &[impl Serialize]) -> String {
    list(&variants.iter().map(word).collect::<Vec<_>>())
}

fn write_line(out: &mut String, key: &str, value: Option<impl Display>) {
    if let Some(value) = value {
        let _ = writeln!(out, "{key}: {value}");
    }
}

fn write_identity(out: &mut String, library: &Library, with_name: bool) {
    let name = library.abi.name.as_deref().filter(|_| with_name);
    let implied = if name.is_some() { Naming::Soname } else { Naming::Unknown };
    write_line(out, "format", Some(FORMAT));
    write_line(out, "library", name.map(scalar));
    write_line(out, "named-by", (library.abi.naming != implied).then(|| word(library.abi.naming)));
    write_line(out, "target", library.abi.target.as_ref().map(|target| scalar(target.name())));
    write_line(out, "compatibility", library.abi.compatibility.as_deref().map(scalar));
    write_line(out, "release", library.history.release.as_deref().map(scalar));
    write_line(out, "incomplete", library.abi.incomplete.as_deref().map(scalar));
}

fn write_accepted(out: &mut String, library: &Library) {
    out.push_str(if library.history.accepted.is_empty() { "" } else { "accepted:\n" });
    for entry in &library.history.accepted {
        Fields::default()
            .text("rule", Some(&entry.rule))
            .text("subject", Some(&entry.subject))
            .text("change", Some(&entry.change))
            .text("reason", entry.reason.as_deref())
            .text("release", entry.release.as_deref())
            .write(out, "  - ");
    }
}

fn write_requirements(out: &mut String, library: &Library) {
    if let Some(requires) = &library.abi.requires {
        out.push_str(if requires.is_empty() { "requires: {}\n" } else { "requires:\n" });
        let mut sorted: Vec<_> = requires.iter().collect();
        sorted.sort_by_key(|requirement| &requirement.library);
        sorted.dedup_by_key(|requirement| &requirement.library);
        for requirement in sorted {
            write_key(out, "  ", &requirement.library);
            out.extend([" ", &list(&requirement.versions), "\n"]);
        }
    }
    write_line(
        out,
        "reexports",
        (!library.abi.reexports.is_empty()).then(|| list(&library.abi.reexports)),
    );
}

fn write_nodes(out: &mut String, library: &Library) {
    out.push_str(if library.abi.nodes.is_empty() { "" } else { "nodes:\n" });
    for (position, node) in library.abi.nodes.iter().enumerate() {
        let is_implied = position == 0 && library.abi.requires.is_some();
        write_key(out, "  ", &node.name);
        Fields::default()
            .add("parents", node.parents.as_deref().filter(|all| !all.is_empty()).map(list))
            .flag("first", node.first && !is_implied)
            .text("since", node.since.as_deref())
            .flag("unreleased", node.unreleased)
            .write(out, " ");
    }
}

/// Whether a symbol has the fact, or `None` where the fact does not apply to it.
fn knows(symbol: &Symbol, fact: Fact) -> Option<bool> {
    match fact {
        Fact::Version => symbol.node().is_none().then_some(symbol.version != Version::Unknown),
        Fact::Default => symbol.node().map(|_| symbol.default_mark().is_some()),
        Fact::Kind => Some(symbol.kind.is_some()),
        Fact::Size => symbol.is_data().then_some(symbol.size.is_some()),
        Fact::Binding => Some(symbol.binding.is_some()),
        Fact::Visibility => Some(symbol.visibility.is_some()),
        Fact::Writable => (symbol.kind == Some(Kind::Object)).then_some(symbol.writable.is_some()),
    }
}

fn unknown_to_all(symbols: &[&Symbol]) -> Vec<Fact> {
    let is_unknown = |fact: &Fact| {
        let mut answers = symbols.iter().filter_map(|symbol| knows(symbol, *fact)).peekable();
        answers.peek().is_some() && answers.all(|known| !known)
    };
    FACTS.into_iter().filter(is_unknown).collect()
}

fn symbol_line(symbol: &Symbol, library: &Library, unknown_to_all: &[Fact]) -> String {
    let mut key = symbol.spelled();
    if symbol.node().is_none() && key.contains('@') {
        key.extend(["@", NO_NODE]);
    }
    let is_unknown =
        |fact: &Fact| knows(symbol, *fact) == Some(false) && !unknown_to_all.contains(fact);
    let unknown: Vec<Fact> = FACTS.into_iter().filter(is_unknown).collect();
    let optional = symbol.optionality.map(|why| match why {
        Optionality::MaybeInline => Optional::MaybeInline,
        _ => Optional::Tagged,
    });
    let ty = symbol.ty.as_ref().map(|ty| library.abi.types.show(ty));
    let mut fields = Fields::default();
    fields
        .add("kind", symbol.kind.filter(|kind| *kind != Kind::Function).map(Kind::name))
        .add("size", symbol.size);
    let mut rest = Fields::default();
    rest.add("writable", symbol.writable.filter(|writable| !writable))
        .add("binding", (symbol.portable_binding() == Some(Binding::Weak)).then_some("weak"))
        .add("visibility", symbol.visibility.filter(|v| *v != Visibility::Default).map(word))
        .add("ordinal", symbol.ordinal)
        .text("forward", symbol.forward.as_deref())
        .add("optional", optional.map(word))
        .add("spelling", (symbol.spelling != Spelling::Exact).then(|| word(symbol.spelling)))
        .add("repeats", (symbol.repeats > 0).then_some(symbol.repeats))
        .text("since", symbol.since.as_deref())
        .add("unknown", (!unknown.is_empty()).then(|| words(&unknown)))
        .flag("unreleased", symbol.unreleased);

    let mut line = String::new();
    write_key(&mut line, "  ", &key);
    if fields.0.is_empty() && rest.0.is_empty() && symbol.kind.is_some() {
        line.extend([" ", &scalar(ty.as_deref().unwrap_or("function"))]);
    } else {
        fields.text("type", ty.as_deref());
        let separator = if fields.0.is_empty() || rest.0.is_empty() { "" } else { ", " };
        line.extend([" {", &fields.0, separator, &rest.0, "}"]);
    }
    if let Some(readable) = demangle(&symbol.name) {
        line.extend(["  # ", &printable(&shortened(&readable, COMMENT_CHARS))]);
    }
    line + "\n"
}

fn write_patterns(out: &mut String, library: &Library) {
    out.push_str(if library.abi.patterns.is_empty() { "" } else { "patterns:\n" });
    for pattern in &library.abi.patterns {
        let syntax = match pattern.syntax {
            PatternSyntax::Literal => "name",
            PatternSyntax::Glob => "glob",
            PatternSyntax::Regex => "regex",
            PatternSyntax::NodeRegex => "node-regex",
        };
        Fields::default()
            .text(syntax, Some(&pattern.text))
            .text("node", pattern.node.as_deref())
            .flag("demangled", pattern.demangled)
            .flag("optional", pattern.optional)
            .flag("local", pattern.local)
            .write(out, "  - ");
    }
}

fn write_types(out: &mut String, library: &Library) {
    let types = &library.abi.types;
    let mut visible = library.abi.reached_types();
    visible.sort_by_key(|&id| &types[id].name);
    // Opaque types of one name are one entry.
    visible.dedup_by_key(|id| &types[*id].name);
    out.push_str(if visible.is_empty() { "" } else { "types:\n" });
    for id in visible {
        write_key(out, "  ", &types[id].name);
        match types[id].public_body() {
            Body::Opaque { holds } if holds.is_empty() => out.push_str(" opaque\n"),
            Body::Opaque { holds } => {
                let names: Vec<&str> = holds.iter().map(|&held| &*types[held].name).collect();
                Fields::default().add("holds", Some(list(&names))).write(out, " ");
            }
            Body::Scalar { class, size } => {
                Fields::default()
                    .add("scalar", Some(word(class)))
                    .add("size", Some(size))
                    .write(out, " ");
            }
            Body::Enum(definition) => {
                write_line(out, "\n    size", Some(definition.size));
                write_enumerators(out, "values", &definition.enumerators);
            }
            Body::Record(record) => write_record(out, record, types),
        }
    }
}

fn write_enumerators(out: &mut String, key: &str, enumerators: &[Enumerator]) {
    out.extend(["    ", key, if enumerators.is_empty() { ": {}\n" } else { ":\n" }]);
    let mut seen = rustc_hash::FxHashSet::default();
    for Enumerator { name, value } in enumerators.iter().filter(|e| seen.insert(&e.name)) {
        write_key(out, "      ", name);
        let fits = i64::try_from(*value).is_ok() || u64::try_from(*value).is_ok();
        let _ = if fits { writeln!(out, " {value}") } else { writeln!(out, " \"{value}\"") };
    }
}

fn write_record(out: &mut String, record: &Record, types: &Types) {
    const ITEM: &str = "      - ";
    let show = |ty: &Type| scalar(&types.show(ty)).into_owned();
    write_line(out, "\n    size", Some(record.size));
    write_line(out, "    align", record.align);
    write_line(out, "    by-reference", record.by_reference.then_some(true));
    write_line(out, "    tail-reused", record.tail_reused.then_some(true));
    out.push_str(if record.bases.is_empty() { "" } else { "    bases:\n" });
    for base in &record.bases {
        Fields::default()
            .add("offset", base.offset)
            .flag("virtual", base.offset.is_none())
            .add("type", Some(show(&base.ty)))
            .write(out, ITEM);
    }
    out.push_str(if record.members.is_empty() { "" } else { "    members:\n" });
    for member in &record.members {
        let bit = member.bit_offset % 8;
        Fields::default()
            .add("offset", Some(member.bit_offset / 8))
            .add("bit", (bit > 0 || member.width.is_some()).then_some(bit))
            .add("width", member.width)
            .text("name", Some(&member.name))
            .add("type", Some(show(&member.ty)))
            .write(out, ITEM);
    }
    out.push_str(if record.virtuals.is_empty() { "" } else { "    virtuals:\n" });
    for method in &record.virtuals {
        Fields::default()
            .add("slot", method.slot)
            .text("name", Some(&method.name))
            .add("type", method.ty.as_ref().map(show))
            .write(out, ITEM);
    }
    if !record.variants.is_empty() {
        write_enumerators(out, "variants", &record.variants);
    }
}
