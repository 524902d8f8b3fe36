//! Model to baseline: one line for each symbol, member and enumerator. What has its usual value is
//! left out, and the reader fills it in again.

mod api;
mod history;
mod lines;
mod loader;
mod symbols;
mod types;

use super::markers::{CLOSING, FIRST_FORMAT, FORMAT, OPENING};
use crate::model::{Abi, History, Library, Naming, Pattern, PatternSyntax, Requirement, Target};
use crate::yaml::{list, scalar, write_key};
use lines::{FlowMapping, variant_list, variant_name, write_line};
use symbols::SymbolTable;
pub(super) use symbols::symbol_key;

/// The text of a baseline, which has one YAML document for each library.
pub fn write<'a>(libraries: impl IntoIterator<Item = &'a Library>) -> String {
    let libraries: Vec<&Library> = libraries.into_iter().collect();
    let mut out = format!("{OPENING} Review changes here; update it with `symgate accept`.\n");
    for (position, library) in libraries.iter().enumerate() {
        if position > 0 {
            out.push_str("---\n");
        }
        // A file's name is no part of its ABI, and is needed only to tell libraries apart.
        let name =
            if libraries.len() > 1 { library.abi.name.as_deref() } else { library.abi.soname() };
        write_document(&mut out, name, &library.abi, &library.history);
    }
    out.extend([CLOSING, "\n"]);
    out
}

/// The text that replaces `old_text`. It keeps the comment that stands first, such as a licence.
pub fn write_over<'a>(old_text: &str, libraries: impl IntoIterator<Item = &'a Library>) -> String {
    leading_comment(old_text) + &write(libraries)
}

/// The comment that the user has put before symgate's own.
pub fn leading_comment(text: &str) -> String {
    let mut out = String::new();
    for line in text.lines().take_while(|line| !line.starts_with(OPENING)) {
        if line.starts_with('#') || (line.trim().is_empty() && !out.is_empty()) {
            out.extend([line, "\n"]);
        } else if !line.trim().is_empty() && line != "---" {
            break;
        }
    }
    out
}

fn write_document(out: &mut String, name: Option<&str>, abi: &Abi, history: &History) {
    let symbols = SymbolTable::of(abi);
    write_identity(out, name, abi);
    write_optional_text(out, "release", history.release.as_deref());
    if !abi.is_format_1 {
        history::write_releases(out, history);
    }
    write_optional_text(out, "incomplete", abi.incomplete.as_deref());
    if !symbols.unknown_to_all.is_empty() {
        write_line(out, "", "unknown", variant_list(&symbols.unknown_to_all));
    }
    if !abi.omits.is_empty() {
        write_line(out, "", "omits", variant_list(&abi.omits));
    }
    history::write_accepted(out, &history.accepted, abi.is_format_1);
    if !abi.is_format_1 {
        history::write_removed(out, &history.removed);
    }
    if let Some(requirements) = &abi.requires {
        write_requirements(out, requirements);
    }
    if let Some(loader) = &abi.loader {
        loader::write(out, loader);
    }
    if !abi.reexports.is_empty() {
        write_line(out, "", "reexports", list(&abi.reexports));
    }
    loader::write_reexported(out, &abi.reexported);
    write_nodes(out, abi);
    symbols.write(out);
    write_patterns(out, &abi.patterns);
    if let Some(declared) = &abi.api {
        api::write(out, declared, &abi.types);
    }
    types::write(out, abi);
}

fn write_identity(out: &mut String, name: Option<&str>, abi: &Abi) {
    write_line(out, "", "format", if abi.is_format_1 { FIRST_FORMAT } else { FORMAT });
    write_optional_text(out, "library", name);
    let implied_naming = if name.is_some() { Naming::Soname } else { Naming::Unknown };
    if abi.naming != implied_naming {
        write_line(out, "", "named-by", variant_name(abi.naming));
    }
    write_optional_text(out, "target", abi.target.as_ref().map(Target::name));
    write_optional_text(out, "compatibility", abi.compatibility.as_deref());
    write_optional_text(out, "minimum-system", abi.minimum_system.as_deref());
}

fn write_optional_text(out: &mut String, key: &str, text: Option<&str>) {
    if let Some(text) = text {
        write_line(out, "", key, scalar(text));
    }
}

/// The key is written even if nothing is required: it tells the reader that the source was a
/// binary.
fn write_requirements(out: &mut String, requirements: &[Requirement]) {
    out.push_str(if requirements.is_empty() { "requires: {}\n" } else { "requires:\n" });
    let mut sorted: Vec<&Requirement> = requirements.iter().collect();
    sorted.sort_by_key(|requirement| &requirement.library);
    sorted.dedup_by_key(|requirement| &requirement.library);
    for requirement in sorted {
        write_key(out, "  ", &requirement.library);
        out.extend([" ", &list(&requirement.versions), "\n"]);
    }
}

fn write_nodes(out: &mut String, abi: &Abi) {
    if !abi.nodes.is_empty() {
        out.push_str("nodes:\n");
    }
    for (position, node) in abi.nodes.iter().enumerate() {
        let mut fields = FlowMapping::default();
        if let Some(parents) = &node.parents
            && !parents.is_empty()
        {
            fields.add("parents", list(parents));
        }
        // The reader takes the lowest node of a binary for the first, unless another says so.
        let first_is_implied = position == 0 && abi.requires.is_some();
        fields.add_flag("first", node.first && !first_is_implied);
        fields.add_optional_text("since", node.since.as_deref());
        fields.add_flag("unreleased", node.unreleased);
        write_key(out, "  ", &node.name);
        fields.write_as_value(out);
        out.push('\n');
    }
}

fn write_patterns(out: &mut String, patterns: &[Pattern]) {
    if !patterns.is_empty() {
        out.push_str("patterns:\n");
    }
    for pattern in patterns {
        let syntax = match pattern.syntax {
            PatternSyntax::Literal => "name",
            PatternSyntax::Glob => "glob",
            PatternSyntax::Regex => "regex",
            PatternSyntax::NodeRegex => "node-regex",
        };
        let mut fields = FlowMapping::default();
        fields.add_text(syntax, &pattern.text);
        fields.add_optional_text("node", pattern.node.as_deref());
        fields.add_flag("demangled", pattern.demangled);
        fields.add_flag("optional", pattern.optional);
        fields.add_flag("local", pattern.local);
        fields.write_as_item(out, "  ");
    }
}
