//! The entries under `symbols:`.

use rayon::prelude::*;

use super::lines::{FlowMapping, variant_list, variant_name};
use crate::baseline::document::{Fact, Optional};
use crate::baseline::markers::{FUNCTION, NO_NODE};
use crate::model::{
    Abi, Binding, KernelExport, Kind, Optionality, Spelling, Symbol, Types, Version, Visibility,
};
use crate::names::demangle::demangle;
use crate::text::{printable, shortened};
use crate::yaml::{list, scalar, write_key};

/// The most of a demangled name that a comment shows.
const COMMENT_CHARS: usize = 400;

/// The symbols that a baseline lists, in its order.
pub struct SymbolTable<'a> {
    symbols: Vec<&'a Symbol>,
    types: &'a Types,
    /// The facts that no symbol has. The document says so once, in place of every line.
    pub unknown_to_all: Vec<Fact>,
}

impl<'a> SymbolTable<'a> {
    pub fn of(abi: &'a Abi) -> Self {
        let symbols: Vec<&Symbol> = abi.by_node().into_iter().flat_map(|(_, all)| all).collect();
        let unknown_to_all =
            Fact::ALL.into_iter().filter(|&fact| is_unknown_to_all(&symbols, fact)).collect();
        Self { symbols, types: &abi.types, unknown_to_all }
    }

    pub fn write(&self, out: &mut String) {
        out.push_str(if self.symbols.is_empty() { "symbols: {}\n" } else { "symbols:\n" });
        // In parallel, since each line's comment takes a demangling.
        out.par_extend(self.symbols.par_iter().map(|symbol| self.line(symbol)));
    }

    fn line(&self, symbol: &Symbol) -> String {
        let mut line = String::new();
        write_key(&mut line, "  ", &symbol_key(symbol));

        let ty = match symbol.described_class() {
            Some(_) => None,
            None => symbol.ty.as_ref().map(|ty| self.types.show(ty)),
        };
        let mut fields = fields_before_type(symbol);
        let later_fields = self.fields_after_type(symbol);
        if symbol.kind == Some(Kind::Function) && fields.is_empty() && later_fields.is_empty() {
            line.extend([" ", &scalar(ty.as_deref().unwrap_or(FUNCTION))]);
        } else {
            fields.add_optional_text("type", ty.as_deref());
            fields.append(&later_fields);
            fields.write_as_value(&mut line);
        }

        if let Some(readable) = demangle(&symbol.name) {
            line.extend(["  # ", &printable(&shortened(&readable, COMMENT_CHARS))]);
        }
        line.push('\n');
        line
    }

    fn fields_after_type(&self, symbol: &Symbol) -> FlowMapping {
        let mut fields = FlowMapping::default();
        fields.add_optional_text("class", symbol.described_class().map(|id| &*self.types[id].name));
        if !symbol.pure_slots.is_empty() {
            fields.add("pure", format!("{:?}", symbol.pure_slots));
        }
        fields.add_optional("bases", symbol.bases.as_deref().map(list));
        fields.add_flag("noreturn", symbol.noreturn == Some(true));
        fields.add_flag("variant-pcs", symbol.has_variant_pcs);
        fields.add_optional_text("source-name", symbol.name_in_source.as_deref());
        fields.add_optional_text("alias-of", symbol.alias_of.as_deref());
        fields.add_optional_text("language", symbol.language.as_deref());
        if symbol.writable == Some(false) {
            fields.add("writable", false);
        }
        if symbol.portable_binding() == Some(Binding::Weak) {
            fields.add("binding", variant_name(Binding::Weak));
        }
        if let Some(visibility) = symbol.visibility
            && visibility != Visibility::Default
        {
            fields.add("visibility", variant_name(visibility));
        }
        fields.add_optional("ordinal", symbol.ordinal);
        fields.add_optional_text("forward", symbol.forward.as_deref());
        fields.add_optional("kernel", symbol.kernel.as_deref().map(kernel_entry));
        if let Some(optionality) = symbol.optionality {
            fields.add("optional", variant_name(optional(optionality)));
        }
        fields.add_optional("internal", symbol.internal.map(variant_name));
        if symbol.spelling != Spelling::Exact {
            fields.add("spelling", variant_name(symbol.spelling));
        }
        if symbol.repeats > 0 {
            fields.add("repeats", symbol.repeats);
        }
        fields.add_optional_text("since", symbol.since.as_deref());
        let unknown = self.unknown_to_only(symbol);
        if !unknown.is_empty() {
            fields.add("unknown", variant_list(&unknown));
        }
        fields.add_flag("unreleased", symbol.unreleased);
        fields
    }

    /// The facts that this symbol lacks although others have them.
    fn unknown_to_only(&self, symbol: &Symbol) -> Vec<Fact> {
        let mut unknown = Vec::new();
        for fact in Fact::ALL {
            let is_unknown = applies_to(symbol, fact) && !is_known(symbol, fact);
            if is_unknown && !self.unknown_to_all.contains(&fact) {
                unknown.push(fact);
            }
        }
        unknown
    }
}

pub fn symbol_key(symbol: &Symbol) -> String {
    let mut key = symbol.spelled();
    if symbol.node().is_none() && key.contains('@') {
        key.extend(["@", NO_NODE]);
    }
    key
}

fn fields_before_type(symbol: &Symbol) -> FlowMapping {
    let mut fields = FlowMapping::default();
    if let Some(kind) = symbol.kind
        && kind != Kind::Function
    {
        fields.add("kind", kind.name());
    }
    fields.add_optional("size", symbol.size);
    fields.add_optional("align", symbol.align);
    fields
}

fn kernel_entry(export: &KernelExport) -> String {
    let mut fields = FlowMapping::default();
    fields.add_optional("crc", export.checksum.map(|checksum| format!("{checksum:#010x}")));
    fields.add_flag("gpl", export.is_gpl_only);
    fields.add_optional_text("namespace", export.namespace.as_deref());
    let mut entry = String::new();
    fields.write_as_value(&mut entry);
    entry.trim_start().to_owned()
}

fn optional(optionality: Optionality) -> Optional {
    match optionality {
        Optionality::SharedState => Optional::SharedState,
        Optionality::MaybeInline => Optional::MaybeInline,
        // An artifact is no part of the interface, and never gets here.
        Optionality::Tagged | Optionality::ToolchainArtifact => Optional::Tagged,
    }
}

/// Whether the fact applies to some of the symbols, and none of those has it.
fn is_unknown_to_all(symbols: &[&Symbol], fact: Fact) -> bool {
    let mut applies_to_some = false;
    for symbol in symbols.iter().filter(|symbol| applies_to(symbol, fact)) {
        if is_known(symbol, fact) {
            return false;
        }
        applies_to_some = true;
    }
    applies_to_some
}

fn applies_to(symbol: &Symbol, fact: Fact) -> bool {
    match fact {
        Fact::Version => symbol.node().is_none(),
        Fact::Default => symbol.node().is_some(),
        Fact::Size => symbol.is_data(),
        Fact::Writable => symbol.kind == Some(Kind::Object),
        Fact::Kind | Fact::Binding | Fact::Visibility => true,
    }
}

fn is_known(symbol: &Symbol, fact: Fact) -> bool {
    match fact {
        Fact::Version => symbol.version != Version::Unknown,
        Fact::Default => symbol.default_mark().is_some(),
        Fact::Kind => symbol.kind.is_some(),
        Fact::Size => symbol.size.is_some(),
        Fact::Binding => symbol.binding.is_some(),
        Fact::Visibility => symbol.visibility.is_some(),
        Fact::Writable => symbol.writable.is_some(),
    }
}
