//! The qualified names of entries, the files that they are in, and the definitions behind
//! declarations.

use std::sync::Arc;

use gimli::constants as dw;
use rustc_hash::FxHashMap;

use super::entry::{Entry, is_record};
use super::index::{Index, Language};
use super::spelling;
use super::units::Die;
use crate::limits;
use crate::model::Location;
use crate::names::file_name;

pub struct Names<'a> {
    index: &'a Index<'a>,
    qualified: FxHashMap<Die, Option<Arc<str>>>,
    respelled: FxHashMap<&'a [u8], Arc<str>>,
    files: FxHashMap<(u32, u64), Option<Arc<str>>>,
    definitions: FxHashMap<Arc<str>, Option<Die>>,
}

impl<'a> Names<'a> {
    pub fn new(index: &'a Index<'a>) -> Self {
        Self {
            index,
            qualified: FxHashMap::default(),
            respelled: FxHashMap::default(),
            files: FxHashMap::default(),
            definitions: FxHashMap::default(),
        }
    }

    /// `None` for an anonymous type.
    pub fn qualified(&mut self, entry: &Entry<'a>) -> Option<Arc<str>> {
        self.qualified_within(entry, 0)
    }

    fn qualified_within(&mut self, entry: &Entry<'a>, depth: usize) -> Option<Arc<str>> {
        if let Some(known) = self.qualified.get(&entry.die) {
            return known.clone();
        }
        // Entered first, so that a name which depends on itself ends the walk.
        self.qualified.insert(entry.die, None);
        let name = self.qualify(entry, depth).filter(|n| n.len() <= limits::DEMANGLED_BYTES);
        self.qualified.insert(entry.die, name.clone());
        name
    }

    fn qualify(&mut self, entry: &Entry<'a>, depth: usize) -> Option<Arc<str>> {
        let units = self.index.units;
        if depth > limits::TYPE_DEPTH {
            return None;
        }
        if let Some(definition) = entry.signature {
            return self.qualified_within(&units.entry(definition)?, depth + 1);
        }
        // A definition outside its namespace points to the declaration inside it.
        let declaration = entry.origin.and_then(|origin| units.entry(origin));
        let named = declaration.as_ref().filter(|_| units.name_bytes(entry).is_none());
        let own = self.own_name(named.unwrap_or(entry), depth)?;
        if self.index.traits(entry.die).language == Language::C {
            return Some(own);
        }
        let placed = declaration.as_ref().unwrap_or(entry);
        let parent = self.index.parent(placed.die).and_then(|parent| units.entry(parent));
        Some(match parent.and_then(|parent| self.qualified_within(&parent, depth + 1)) {
            Some(scope) => [&scope, "::", &own].concat().into(),
            None => own,
        })
    }

    fn own_name(&mut self, entry: &Entry<'a>, depth: usize) -> Option<Arc<str>> {
        let units = self.index.units;
        let Some(name) = units.name(entry) else {
            return (entry.tag == dw::DW_TAG_namespace).then(|| "(anonymous namespace)".into());
        };
        let traits = self.index.traits(entry.die);
        // g++ gives the built-in struct behind va_list a name that repeats itself.
        if name.starts_with("typedef ") {
            return name.rsplit(' ').next().map(Arc::from);
        }
        if traits.language == Language::Rust {
            return Some(name.into());
        }
        if traits.is_gcc != Some(true)
            && traits.language == Language::Cxx
            && is_record(entry.tag)
            && let Some(rebuilt) = self.with_rebuilt_arguments(entry, &name, depth)
        {
            return Some(spelling::template_name(&rebuilt).into());
        }
        if !name.contains('<') {
            return Some(name.into());
        }
        let respelled = self.respelled.entry(units.name_bytes(entry)?);
        Some(respelled.or_insert_with(|| spelling::template_name(&name).into()).clone())
    }

    /// clang names an enum argument where gcc casts its value, and with
    /// `-gsimple-template-names` it leaves all arguments to the entry's children.
    fn with_rebuilt_arguments(
        &mut self,
        entry: &Entry<'a>,
        name: &str,
        depth: usize,
    ) -> Option<String> {
        let units = self.index.units;
        let is_parameter = |tag| {
            matches!(tag, dw::DW_TAG_template_type_parameter | dw::DW_TAG_template_value_parameter)
        };
        let is_pack = |tag| tag == dw::DW_TAG_GNU_template_parameter_pack;
        let listed = units.children(entry, |tag| is_parameter(tag) || is_pack(tag)).into_iter();
        let parameters: Vec<Entry> = listed
            .flat_map(|e| if is_pack(e.tag) { units.children(&e, is_parameter) } else { vec![e] })
            .collect();
        let (head, written, _) = spelling::split_arguments(name).unwrap_or((name, Vec::new(), ""));
        if parameters.is_empty() || !(written.is_empty() || written.len() == parameters.len()) {
            return None;
        }
        let mut arguments = Vec::new();
        for (position, parameter) in parameters.iter().enumerate() {
            let ty = units.peeled(parameter.ty);
            let value = parameter.constant_value(16, true);
            arguments.push(match (value, ty, written.get(position)) {
                (Some(value), Some(ty), _) if ty.tag == dw::DW_TAG_enumeration_type => {
                    format!("({}){value}", self.qualified_within(&ty, depth + 1)?)
                }
                (.., Some(text)) => (*text).to_owned(),
                (Some(value), Some(ty), _) if ty.encoding == Some(dw::DW_ATE_boolean.0.into()) => {
                    (value != 0).to_string()
                }
                (Some(value), ..) => value.to_string(),
                _ => self.source_spelling(parameter.ty, depth + 1)?,
            });
        }
        Some(format!("{head}<{}>", arguments.join(", ")))
    }

    fn source_spelling(&mut self, die: Option<Die>, depth: usize) -> Option<String> {
        let Some(die) = die else { return Some("void".to_owned()) };
        let entry = self.index.units.entry(die).filter(|_| depth <= limits::TYPE_DEPTH)?;
        let suffix = match entry.tag {
            dw::DW_TAG_pointer_type => "*",
            dw::DW_TAG_reference_type => "&",
            dw::DW_TAG_rvalue_reference_type => "&&",
            dw::DW_TAG_const_type => " const",
            dw::DW_TAG_volatile_type => " volatile",
            dw::DW_TAG_typedef => "",
            _ => return self.qualified_within(&entry, depth).map(|name| name.to_string()),
        };
        Some(self.source_spelling(entry.ty, depth + 1)? + suffix)
    }

    pub fn file(&mut self, entry: &Entry<'a>) -> Option<Arc<str>> {
        let key = (entry.die.unit, entry.file?);
        let read = || self.index.units.source_file(key.0, key.1).map(Arc::from);
        self.files.entry(key).or_insert_with(read).clone()
    }

    /// Where the nearest entry of a chain says that it is.
    pub fn location(&mut self, chain: &[Entry<'a>]) -> Option<Location> {
        let file = self.file(chain.iter().find(|entry| entry.file.is_some())?)?;
        Some(Location { file, line: chain.iter().find_map(|entry| entry.line)? as u32 })
    }

    /// The one definition of a declared type in any unit. Where C has two, neither is taken.
    pub fn definition(&mut self, own_name: &[u8], qualified: &Arc<str>) -> Option<Entry<'a>> {
        let units = self.index.units;
        if let Some(known) = self.definitions.get(qualified) {
            return units.entry((*known)?);
        }
        let mut chosen: Option<Entry> = None;
        for candidate in self.index.types_named(own_name).filter_map(|die| units.entry(die)) {
            let is_cxx = self.index.traits(candidate.die).language == Language::Cxx;
            let has_size = |chosen: &Entry| chosen.byte_size == candidate.byte_size;
            if (is_cxx && chosen.as_ref().is_some_and(has_size))
                || self.qualified(&candidate).as_ref() != Some(qualified)
            {
                continue;
            }
            let Some(first) = &chosen else {
                chosen = Some(candidate);
                continue;
            };
            let files = [self.file(first), self.file(&candidate)];
            let [a, b] = files.each_ref().map(|file| file.as_deref().map(file_name));
            if !has_size(first) || a != b {
                chosen = None;
                break;
            }
        }
        self.definitions.insert(qualified.clone(), chosen.as_ref().map(|entry| entry.die));
        chosen
    }
}

/// Whether programs cannot include the file. The standard library's headers have no extension.
pub fn is_source_file(path: &str) -> bool {
    let extension = file_name(path).rsplit_once('.').map(|(_, extension)| extension);
    matches!(
        extension,
        Some(
            "c" | "cc" | "cp" | "cpp" | "cxx" | "c++" | "C" | "CPP" | "m" | "mm" | "cu" | "y" | "l"
        )
    )
}
