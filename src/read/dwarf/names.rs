//! The qualified names of types and namespaces, spelled alike for every compiler.

use std::sync::Arc;

use gimli::{DwTag, constants as dw};
use rustc_hash::FxHashMap;

use super::entry::{Entry, is_record};
use super::index::Index;
use super::unit_traits::{Language, Producer};
use super::units::Die;
use crate::limits;
use crate::names::type_spelling::{self, TemplateId};

/// The most parameters of a function type that a name spells out.
const MOST_PARAMETERS: usize = 32;

/// Builds names, and remembers them.
pub struct Names<'a> {
    index: &'a Index<'a>,
    qualified: FxHashMap<Die, Option<Arc<str>>>,
    /// The unqualified names of templates, by the compiler's spelling.
    respelled: FxHashMap<&'a [u8], Arc<str>>,
}

impl<'a> Names<'a> {
    pub fn new(index: &'a Index<'a>) -> Self {
        Self { index, qualified: FxHashMap::default(), respelled: FxHashMap::default() }
    }

    /// The name with its scopes, as in `gfx::Box<int>`. `None` for an anonymous type.
    pub fn qualified(&mut self, entry: &Entry<'a>) -> Option<Arc<str>> {
        self.qualified_at_depth(entry, 0)
    }

    fn qualified_at_depth(&mut self, entry: &Entry<'a>, depth: usize) -> Option<Arc<str>> {
        if let Some(known) = self.qualified.get(&entry.die) {
            return known.clone();
        }
        // Entered first, so that a name which depends on itself ends the walk.
        self.qualified.insert(entry.die, None);
        let name = self.qualify(entry, depth).filter(|name| name.len() <= limits::DEMANGLED_BYTES);
        self.qualified.insert(entry.die, name.clone());
        name
    }

    fn qualify(&mut self, entry: &Entry<'a>, depth: usize) -> Option<Arc<str>> {
        if depth > limits::TYPE_DEPTH {
            return None;
        }
        if let Some(definition) = entry.signature {
            return self.qualified_at_depth(&self.index.entry(definition)?, depth + 1);
        }
        // A definition outside its namespace points to the declaration inside it (2.13.2).
        let declaration = entry.origin.and_then(|origin| self.index.entry(origin));
        let declaration = declaration.as_ref().unwrap_or(entry);
        let named = if entry.name_bytes().is_some() { entry } else { declaration };
        let name = self.unqualified(named, depth)?;
        // In C, a struct that is declared inside another is not in its scope.
        if self.index.language(entry.die) == Language::C {
            return Some(name);
        }
        if let Some(parent) = self.index.parent(declaration.die)
            && let Some(scope) = self.qualified_at_depth(&parent, depth + 1)
        {
            return Some([&scope, "::", &name].concat().into());
        }
        Some(name)
    }

    fn unqualified(&mut self, entry: &Entry<'a>, depth: usize) -> Option<Arc<str>> {
        let Some(name) = entry.name() else {
            if entry.tag == dw::DW_TAG_namespace {
                return Some("(anonymous namespace)".into());
            }
            return None;
        };
        // g++ gives the built-in struct behind va_list a name that repeats itself.
        if name.starts_with("typedef ") {
            return name.rsplit(' ').next().map(Arc::from);
        }
        let traits = self.index.traits(entry.die);
        if traits.language == Language::Rust {
            return Some(name.into());
        }
        if traits.producer != Producer::Gcc
            && traits.language == Language::Cxx
            && is_record(entry.tag)
            && let Some(rebuilt) = self.with_rebuilt_arguments(entry, &name, depth)
        {
            return Some(type_spelling::template_name(&rebuilt).into());
        }
        if !name.contains('<') {
            return Some(name.into());
        }
        let respelled = self.respelled.entry(entry.name_bytes()?);
        Some(respelled.or_insert_with(|| type_spelling::template_name(&name).into()).clone())
    }

    /// clang names an enum argument where gcc casts its value, and with
    /// `-gsimple-template-names` it leaves all arguments to the entry's children.
    fn with_rebuilt_arguments(
        &mut self,
        class: &Entry<'a>,
        name: &str,
        depth: usize,
    ) -> Option<String> {
        let parameters = template_parameters(class);
        if parameters.is_empty() {
            return None;
        }
        let (template, written) = match TemplateId::parse(name) {
            Some(id) if id.arguments.len() != parameters.len() => return None,
            Some(id) => (id.template, id.arguments),
            None => (name, Vec::new()),
        };
        let mut arguments = Vec::new();
        for (position, parameter) in parameters.iter().enumerate() {
            arguments.push(self.argument(parameter, written.get(position).copied(), depth)?);
        }
        Some(format!("{template}<{}>", arguments.join(", ")))
    }

    /// One template argument as gcc would write it. `written` is its text in the class's name.
    fn argument(
        &mut self,
        parameter: &Entry<'a>,
        written: Option<&str>,
        depth: usize,
    ) -> Option<String> {
        let Some(value) = parameter.constant() else {
            return match written {
                Some(text) => Some(text.to_owned()),
                None => self.source_spelling(parameter.ty, depth + 1),
            };
        };
        let ty = parameter.peeled_type();
        if let Some(ty) = &ty
            && ty.tag == dw::DW_TAG_enumeration_type
        {
            return Some(format!("({}){value}", self.qualified_at_depth(ty, depth + 1)?));
        }
        if let Some(text) = written {
            return Some(text.to_owned());
        }
        if ty.is_some_and(|ty| ty.has_encoding(dw::DW_ATE_boolean)) {
            return Some((value != 0).to_string());
        }
        Some(value.to_string())
    }

    /// A type as C++ spells it. DWARF writes `void` as no type at all (5.2).
    fn source_spelling(&mut self, ty: Option<Die>, depth: usize) -> Option<String> {
        let Some(die) = ty else { return Some("void".to_owned()) };
        if depth > limits::TYPE_DEPTH {
            return None;
        }
        let entry = self.index.entry(die)?;
        if entry.tag == dw::DW_TAG_pointer_type
            && let Some(function) = entry.peeled_type()
            && function.tag == dw::DW_TAG_subroutine_type
        {
            return self.function_spelling(&function, "(*)", depth);
        }
        let suffix = match entry.tag {
            dw::DW_TAG_pointer_type => "*",
            dw::DW_TAG_reference_type => "&",
            dw::DW_TAG_rvalue_reference_type => "&&",
            dw::DW_TAG_const_type => " const",
            dw::DW_TAG_volatile_type => " volatile",
            dw::DW_TAG_typedef => "",
            dw::DW_TAG_array_type => return self.array_spelling(&entry, depth),
            dw::DW_TAG_subroutine_type => return self.function_spelling(&entry, "", depth),
            _ => return self.qualified_at_depth(&entry, depth).map(|name| name.to_string()),
        };
        Some(self.source_spelling(entry.ty, depth + 1)? + suffix)
    }

    fn array_spelling(&mut self, array: &Entry<'a>, depth: usize) -> Option<String> {
        let mut text = self.source_spelling(array.ty, depth + 1)?;
        for dimension in array.children(&[dw::DW_TAG_subrange_type]) {
            let length = dimension.count.map(|count| count.to_string());
            text += &format!("[{}]", length.unwrap_or_default());
        }
        Some(text)
    }

    /// `declarator` stands between the result and the parameters.
    fn function_spelling(
        &mut self,
        function: &Entry<'a>,
        declarator: &str,
        depth: usize,
    ) -> Option<String> {
        const PARTS: [DwTag; 2] = [dw::DW_TAG_formal_parameter, dw::DW_TAG_unspecified_parameters];

        // Each parameter may be a function again, so the text could double at each level.
        let depth = depth + limits::TYPE_DEPTH / 4;
        let mut parameters = Vec::new();
        for part in function.children(&PARTS).iter().take(MOST_PARAMETERS) {
            parameters.push(match part.tag {
                dw::DW_TAG_formal_parameter => self.source_spelling(part.ty, depth)?,
                _ => "...".to_owned(),
            });
        }
        let result = self.source_spelling(function.ty, depth)?;
        Some(format!("{result}{declarator}({})", parameters.join(", ")))
    }
}

/// The template parameters of a class (2.23), with packs spread out.
pub fn template_parameters<'a>(class: &Entry<'a>) -> Vec<Entry<'a>> {
    const TYPE: DwTag = dw::DW_TAG_template_type_parameter;
    const VALUE: DwTag = dw::DW_TAG_template_value_parameter;
    const PACK: DwTag = dw::DW_TAG_GNU_template_parameter_pack;

    let mut parameters = Vec::new();
    for child in class.children(&[TYPE, VALUE, PACK]) {
        if child.tag == PACK {
            parameters.extend(child.children(&[TYPE, VALUE]));
        } else {
            parameters.push(child);
        }
    }
    parameters
}
