//! Turns the entries that exports reach into model types. Named types are queued rather than
//! entered, which ends cycles, and each distinct definition is lowered once.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use gimli::constants as dw;
use rustc_hash::{FxHashMap, FxHasher};

use super::entry::{Entry, is_record, is_transparent};
use super::index::{Index, Language};
use super::matching::Match;
use super::names::{Names, is_source_file};
use super::spelling;
use super::units::{Die, Units};
use crate::limits;
use crate::model::text::file_name;
use crate::model::{Array, Body, Class, Definition, Library, Parameter, Pointer, PointerKind};
use crate::model::{Scalar, Signature, Symbol, Target, Type, TypeId, Types};
use crate::read::Context;
use crate::read::noise::{self, Origin};

/// How many names one anonymous type may take before it keeps its first.
const NAMES_PER_ANONYMOUS_TYPE: usize = 32;

pub struct Lowerer<'a> {
    pub index: &'a Index<'a>,
    pub units: &'a Units<'a>,
    pub names: Names<'a>,
    pub context: Context<'a>,
    pub target: Option<Target>,
    pub types: Types,
    /// By type.
    pub facts: Vec<Facts>,
    pub pending: Vec<(TypeId, Entry<'a>)>,
    /// Entries that could not be followed.
    pub broken: usize,
    owns_standard_library: bool,
    /// Anonymous members are copied into each owner, so nesting can multiply them.
    anonymous_members_left: usize,
    lowered: FxHashMap<Die, Type>,
    anonymous: FxHashMap<Die, (Type, usize)>,
    identities: FxHashMap<Identity, TypeId>,
}

/// What makes two definitions the same type. C, unlike C++, lets units reuse a name.
#[derive(Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Identity {
    pub name: String,
    pub file: Option<String>,
    size: Option<u64>,
    fingerprint: u64,
}

/// What is known of a type while others are still to be lowered.
#[derive(Clone, Default)]
pub struct Facts {
    pub identity: Identity,
    /// For a type of the C++ standard library, the library's own types among its arguments.
    pub standard: Option<Vec<TypeId>>,
    /// The compiler said how it is passed, so its members have no say.
    pub passing_is_stated: bool,
    pub is_not_pod: bool,
}

/// What an anonymous type is named after, should one turn up.
#[derive(Clone, Copy)]
pub struct Hint<'h> {
    pub owner: &'h str,
    pub part: Option<&'h str>,
    /// The alignment on the typedef that names it.
    pub alignment: Option<u64>,
}

impl<'h> Hint<'h> {
    pub fn new(owner: &'h str, part: Option<&'h str>) -> Self {
        Self { owner, part, alignment: None }
    }
}

impl<'a> Lowerer<'a> {
    pub fn new(index: &'a Index<'a>, library: &Library, context: &Context<'a>) -> Self {
        Self {
            index,
            units: index.units,
            names: Names::new(index),
            context: *context,
            target: library.target.clone(),
            types: Types::default(),
            facts: Vec::new(),
            pending: Vec::new(),
            broken: 0,
            owns_standard_library: noise::implements_standard_library(library),
            anonymous_members_left: limits::FLATTENED_MEMBERS,
            lowered: FxHashMap::default(),
            anonymous: FxHashMap::default(),
            identities: FxHashMap::default(),
        }
    }

    pub fn origin(&mut self, found: &Match) -> Option<Origin> {
        let die = match found {
            Match::Definition(die) => *die,
            Match::Aliases(dies) => *dies.first()?,
            _ => return None,
        };
        let chain = self.units.chain(die);
        let class = self.units.peeled(self.index.parent(chain.last()?.die));
        let class_file = class.filter(|c| is_record(c.tag)).and_then(|c| self.names.file(&c));
        if chain.iter().any(|e| e.is_artificial) || class_file.is_some_and(|f| is_source_file(&f)) {
            return Some(Origin::Unreachable);
        }
        let file = self.names.file(chain.iter().find(|entry| entry.file.is_some())?)?;
        Some(if is_source_file(&file) { Origin::Source } else { Origin::Header })
    }

    /// Gives a symbol its type and location.
    pub fn describe(&mut self, symbol: &mut Symbol, found: &Match) {
        let (die, others) = match found {
            Match::None => return,
            Match::Definition(die) | Match::Declaration(die) | Match::Resolver(die) => {
                (*die, &[][..])
            }
            Match::Aliases(dies) => (dies[0], &dies[1..]),
        };
        let chain = self.units.chain(die);
        let mut ty = self.symbol_type(&chain, &symbol.name);
        let disagrees = |&other: &Die| {
            let other = self.symbol_type(&self.units.chain(other), &symbol.name);
            other.map(without_parameter_names) != ty.clone().map(without_parameter_names)
        };
        if others.iter().any(disagrees) {
            return;
        }
        if matches!(found, Match::Resolver(_)) {
            ty = ty.and_then(resolved_function);
        }
        symbol.ty = ty.filter(|ty| *ty != Type::Unknown && ty.is_within_limits());
        symbol.location = self.names.location(&chain);
    }

    fn symbol_type(&mut self, chain: &[Entry<'a>], name: &str) -> Option<Type> {
        if chain.first()?.tag == dw::DW_TAG_subprogram {
            return Some(self.function(chain, name, 0));
        }
        let typed = chain.iter().find(|entry| entry.ty.is_some())?;
        Some(self.type_of(typed, Hint::new(name, None), 0))
    }

    /// The type that an entry's type attribute names.
    pub fn type_of(&mut self, entry: &Entry<'a>, hint: Hint, depth: usize) -> Type {
        match entry.ty {
            Some(die) => self.lower(die, hint, depth + 1),
            None if entry.dangling => self.unfollowed(),
            None => Type::Void,
        }
    }

    pub fn spend_anonymous_member(&mut self) -> bool {
        self.broken += usize::from(self.anonymous_members_left == 0);
        self.anonymous_members_left = self.anonymous_members_left.saturating_sub(1);
        self.anonymous_members_left > 0
    }

    fn unfollowed(&mut self) -> Type {
        self.broken += 1;
        Type::Unknown
    }

    pub fn lower(&mut self, die: Die, hint: Hint, depth: usize) -> Type {
        if let Some(known) = self.lowered.get(&die) {
            return known.clone();
        }
        let Some(entry) = self.units.entry(die).filter(|_| depth <= limits::TYPE_DEPTH) else {
            return self.unfollowed();
        };
        if let Some(definition) = entry.signature {
            return self.lower(definition, hint, depth + 1);
        }
        // These three may lead to an anonymous type, whose name depends on the way there.
        match entry.tag {
            dw::DW_TAG_pointer_type => {
                return self.pointer(&entry, PointerKind::Pointer, hint, depth);
            }
            dw::DW_TAG_array_type => return self.array(&entry, hint, depth),
            tag if is_transparent(tag) && self.units.name_bytes(&entry).is_none() => {
                return self.type_of(&entry, hint, depth);
            }
            tag if is_record(tag) || tag == dw::DW_TAG_enumeration_type => {
                if self.names.qualified(&entry).is_none() {
                    return self.anonymous(entry, hint);
                }
            }
            _ => {}
        }
        // Entered first, so that a type which contains itself ends the walk.
        self.lowered.insert(die, Type::Unknown);
        let ty = self.lower_once(entry, hint, depth);
        let ty = if ty.is_within_limits() { ty } else { self.unfollowed() };
        self.lowered.insert(die, ty.clone());
        ty
    }

    fn lower_once(&mut self, entry: Entry<'a>, hint: Hint, depth: usize) -> Type {
        match entry.tag {
            dw::DW_TAG_base_type => self.base(&entry),
            dw::DW_TAG_reference_type => self.pointer(&entry, PointerKind::Reference, hint, depth),
            dw::DW_TAG_rvalue_reference_type => {
                self.pointer(&entry, PointerKind::RvalueReference, hint, depth)
            }
            dw::DW_TAG_subroutine_type => self.function(&[entry], hint.owner, depth),
            dw::DW_TAG_ptr_to_member_type => {
                let class = entry.containing_type.map(|die| self.lower(die, hint, depth + 1));
                let member = self.type_of(&entry, hint, depth);
                Type::MemberPointer(Arc::new((class.unwrap_or(Type::Unknown), member)))
            }
            dw::DW_TAG_unspecified_type => match self.units.name(&entry) {
                Some(name) if name.contains("nullptr") => Type::pointer_to(Type::Void),
                _ => Type::Unknown,
            },
            tag if is_transparent(tag) => {
                let name = self.names.qualified(&entry);
                let owner = name.as_deref().unwrap_or(hint.owner);
                self.type_of(&entry, Hint { owner, part: None, alignment: entry.alignment }, depth)
            }
            tag if is_record(tag) || tag == dw::DW_TAG_enumeration_type => {
                let name = self.names.qualified(&entry).unwrap_or_default();
                match self.rust_equivalent(&entry, &name, depth) {
                    Some(simpler) => simpler,
                    None => Type::Named(self.named(entry, &name)),
                }
            }
            _ => Type::Unknown,
        }
    }

    fn pointer(&mut self, entry: &Entry<'a>, kind: PointerKind, hint: Hint, depth: usize) -> Type {
        let to = self.type_of(entry, hint, depth);
        let to_const = match self.units.name(entry) {
            // Rust has it only in the pointer's name.
            Some(name) if self.index.traits(entry.die).language == Language::Rust => {
                name.starts_with("*const ") || (name.starts_with('&') && !name.starts_with("&mut "))
            }
            _ => self.is_const(entry.ty),
        };
        Type::Pointer(Arc::new(Pointer { kind, to_const, to }))
    }

    fn is_const(&self, die: Option<Die>) -> bool {
        let inner = |entry: &Entry<'a>| {
            let is_wrapper = is_transparent(entry.tag) || entry.tag == dw::DW_TAG_array_type;
            self.units.entry(entry.ty.filter(|_| is_wrapper)?)
        };
        let layers = std::iter::successors(die.and_then(|die| self.units.entry(die)), inner);
        layers.take(limits::TYPE_DEPTH).any(|entry| entry.tag == dw::DW_TAG_const_type)
    }

    fn array(&mut self, entry: &Entry<'a>, hint: Hint, depth: usize) -> Type {
        let mut ty = self.type_of(entry, hint, depth);
        let first_index = u64::from(self.index.traits(entry.die).language == Language::Other);
        let dimensions = self.units.children(entry, |tag| tag == dw::DW_TAG_subrange_type);
        for dimension in dimensions.iter().take(limits::TYPE_DEPTH).rev() {
            let first = dimension.lower_bound.unwrap_or(first_index);
            let by_bound =
                dimension.upper_bound.map(|last| last.wrapping_sub(first).wrapping_add(1));
            // Compilers disagree on how to write `[0]`, which is used as `[]` is.
            let is_real = |length: &u64| *length != 0 && *length != 1 << 32 && *length != u64::MAX;
            let length = dimension.count.or(by_bound).filter(is_real);
            ty = Type::Array(Arc::new(Array { element: ty, length, vector: entry.is_vector }));
        }
        if ty.is_within_limits() { ty } else { self.unfollowed() }
    }

    fn base(&mut self, entry: &Entry<'a>) -> Type {
        let size = entry.byte_size.unwrap_or(0);
        if size == 0 {
            return Type::Void;
        }
        let mut name = spelling::base_type(&self.units.name(entry).unwrap_or_default());
        let class = match gimli::DwAte(entry.encoding.unwrap_or(0) as u8) {
            dw::DW_ATE_boolean => Class::Bool,
            dw::DW_ATE_signed | dw::DW_ATE_signed_char => Class::Signed,
            dw::DW_ATE_float if size > 8 && !name.contains("128") && !name.contains("=16") => {
                Class::Extended
            }
            dw::DW_ATE_float => Class::Float,
            dw::DW_ATE_complex_float => Class::Complex,
            dw::DW_ATE_decimal_float => Class::Decimal,
            _ => Class::Unsigned,
        };
        match (class, size) {
            // clang calls them all `complex`.
            (Class::Complex, 8) => name = "complex float".to_owned(),
            (Class::Complex, 16) => name = "complex double".to_owned(),
            (Class::Complex, _) => name = format!("complex{}", size.saturating_mul(8)),
            (_, 4) if name == "char" => name = "char32_t".to_owned(),
            _ => {}
        }
        let pointer_size = self.target.as_ref().map_or(8, Target::pointer_size);
        match Scalar::named(&name) {
            Some(scalar) if scalar.size.unwrap_or(pointer_size) == size => {
                return Type::Scalar(scalar);
            }
            Some(_) => name = format!("{name}{}", size.saturating_mul(8)),
            None => {}
        }
        let identity = Identity { name, size: Some(size), ..Identity::default() };
        let (id, _) = self.identify(identity);
        self.types[id].body = Body::Scalar { class, size };
        Type::Named(id)
    }

    /// The signature of a function or a function type, given with the entries that it completes.
    pub fn function(&mut self, chain: &[Entry<'a>], owner: &str, depth: usize) -> Type {
        // An optimised instance may drop or reorder parameters, and a declaration lacks names.
        let definitions = chain.iter().take_while(|entry| !entry.is_declaration);
        let Some(described) = definitions.last().or(chain.first()) else { return Type::Unknown };
        let (listed, has_ellipsis) = self.parameters(described);
        let mut parameters = Vec::with_capacity(listed.len());
        for (position, entry) in listed.into_iter().enumerate() {
            // Past `this` come the compiler's own parameters of constructors and destructors.
            let language = self.index.traits(entry.die).language;
            if entry.is_artificial && position > 0 && language != Language::Other {
                continue;
            }
            let name = self.units.name(&entry);
            let name = name.as_deref().map(|name| name.split('#').next().unwrap_or_default());
            let name = name.filter(|name| is_identifier(name));
            let name = if entry.is_artificial && position == 0 { Some("this") } else { name };
            let ty = self.type_of(&entry, Hint::new(owner, name), depth);
            parameters.push(Parameter { name: name.map(Box::from), ty });
        }
        let is_prototyped = chain.iter().any(|entry| entry.is_prototyped)
            || self.index.traits(described.die).language != Language::C;
        // The nearest one counts: where the declaration says `auto`, the definition knows.
        let returns = match chain.iter().find(|entry| entry.ty.is_some() || entry.dangling) {
            Some(entry) => self.type_of(entry, Hint::new(owner, Some("return")), depth),
            None => Type::Void,
        };
        let is_function_type = described.tag == dw::DW_TAG_subroutine_type;
        Type::Function(Arc::new(Signature {
            variadic: has_ellipsis && is_prototyped,
            unprototyped: !is_prototyped && is_function_type && parameters.is_empty(),
            convention: chain.iter().find_map(|entry| entry.convention).and_then(convention_name),
            parameters,
            returns,
        }))
    }

    /// The formal parameters with packs spread out, and whether `...` follows them.
    pub fn parameters(&self, function: &Entry<'a>) -> (Vec<Entry<'a>>, bool) {
        let is_parameter = |tag| tag == dw::DW_TAG_formal_parameter;
        let is_listed = |tag| {
            is_parameter(tag)
                || matches!(
                    tag,
                    dw::DW_TAG_GNU_formal_parameter_pack | dw::DW_TAG_unspecified_parameters
                )
        };
        let (mut parameters, mut has_ellipsis) = (Vec::new(), false);
        for child in self.units.children(function, is_listed) {
            match child.tag {
                dw::DW_TAG_unspecified_parameters => has_ellipsis = true,
                dw::DW_TAG_formal_parameter => parameters.push(child),
                _ => parameters.extend(self.units.children(&child, is_parameter)),
            }
        }
        for parameter in parameters.iter_mut().filter(|parameter| parameter.ty.is_none()) {
            if let Some(origin) =
                self.units.chain(parameter.die).into_iter().find(|e| e.ty.is_some())
            {
                *parameter = origin;
            }
        }
        (parameters, has_ellipsis)
    }

    fn anonymous(&mut self, mut entry: Entry<'a>, hint: Hint) -> Type {
        let die = entry.die;
        let name =
            hint.part.map_or_else(|| hint.owner.to_owned(), |p| format!("{}.{p}", hint.owner));
        match self.anonymous.get(&die) {
            Some((first, names)) if *names > NAMES_PER_ANONYMOUS_TYPE => return first.clone(),
            _ if name.len() > limits::MANGLED_BYTES => return self.unfollowed(),
            _ => {}
        }
        entry.alignment = entry.alignment.max(hint.alignment);
        let known = self.types.len();
        let ty = Type::Named(self.named(entry, &name));
        self.anonymous.entry(die).or_insert((ty.clone(), 0)).1 += self.types.len() - known;
        ty
    }

    /// The model type for a struct, union or enum, which is queued if it is new.
    fn named(&mut self, entry: Entry<'a>, name: &str) -> TypeId {
        let own_name = self.units.name_bytes(&entry);
        let definition = match own_name {
            _ if !entry.is_declaration => Some(entry.clone()),
            Some(own_name) => self.names.definition(own_name, &name.into()),
            None => None,
        };
        let keyword = match entry.tag {
            dw::DW_TAG_union_type => "union",
            dw::DW_TAG_enumeration_type => "enum",
            _ => "struct",
        };
        // An enum that is only declared still has a size.
        let definition = definition
            .or_else(|| entry.byte_size.filter(|_| keyword == "enum").map(|_| entry.clone()));
        let location =
            definition.as_ref().and_then(|d| self.names.location(std::slice::from_ref(d)));
        let file = location.as_ref().map(|location| file_name(&location.file));
        let language = self.index.traits(entry.die).language;
        let is_standard = language == Language::Cxx
            && !self.owns_standard_library
            && keyword != "enum"
            && (name.starts_with("std::") || name.starts_with("__gnu_cxx::"));

        let mut identity = Identity { name: format!("{keyword} {name}"), ..Identity::default() };
        if let Some(definition) = &definition {
            identity.size = definition.byte_size;
            // A C header is also read as C++, so only a scope or arguments prove a C++ name.
            let is_unique = name.contains([':', '<']) && own_name.is_some();
            if !is_unique || file.is_some_and(is_source_file) {
                identity.file = file.map(str::to_owned);
                identity.fingerprint = self.fingerprint(definition);
            }
        }
        let (id, is_new) = self.identify(identity);
        if !is_new {
            return id;
        }
        if is_standard {
            self.facts[id.index()].standard = Some(Vec::new());
            let arguments = self.units.name(&entry).unwrap_or_default();
            self.facts[id.index()].standard = Some(self.own_types_in(&arguments, 0));
        }
        let is_hidden = file.is_some_and(|file| {
            let own_name = own_name.map(String::from_utf8_lossy);
            let is_installed =
                |headers: &crate::read::Headers| headers.define(file, own_name.as_deref());
            is_source_file(file) || !self.context.headers.is_none_or(is_installed)
        });
        self.types[id].private = is_hidden && !is_standard;
        self.types[id].location = location;
        self.pending.extend(definition.map(|definition| (id, definition)));
        id
    }

    fn identify(&mut self, identity: Identity) -> (TypeId, bool) {
        if let Some(&known) = self.identities.get(&identity) {
            return (known, false);
        }
        let id = self.types.push(Definition::opaque(identity.name.clone()));
        self.facts.push(Facts { identity: identity.clone(), ..Facts::default() });
        self.identities.insert(identity, id);
        (id, true)
    }

    /// The library's own types among template arguments. They are found by name, because a
    /// container's members need not lead to its elements, and may not be described at all.
    fn own_types_in(&mut self, text: &str, depth: usize) -> Vec<TypeId> {
        let Some((_, arguments, _)) = spelling::split_arguments(text) else { return Vec::new() };
        let mut found = Vec::new();
        for argument in arguments.into_iter().filter(|_| depth < limits::TYPE_DEPTH) {
            let mut name = argument.trim_end_matches(['*', '&', ' ']).trim_end_matches(" const");
            name = name.trim_start_matches("const ");
            if name.starts_with("std::") || name.starts_with("__gnu_cxx::") {
                found.extend(self.own_types_in(name, depth + 1));
                continue;
            }
            let scope_end = name[..name.find('<').unwrap_or(name.len())].rfind("::");
            let own_name = scope_end.map_or(name, |end| &name[end + 2..]);
            let qualified: Arc<str> = spelling::template_name(name).into();
            if let Some(definition) = self.names.definition(own_name.as_bytes(), &qualified) {
                found.push(self.named(definition, &qualified));
            }
        }
        let mut seen = Vec::new();
        found.retain(|id| {
            !seen.contains(id) && {
                seen.push(*id);
                true
            }
        });
        found
    }

    /// A hash of a definition's members that stops at the names of other types.
    fn fingerprint(&self, definition: &Entry<'a>) -> u64 {
        let mut hasher = FxHasher::default();
        let is_part = |tag| matches!(tag, dw::DW_TAG_member | dw::DW_TAG_enumerator);
        for part in self.units.children(definition, is_part) {
            let name = self.units.name_bytes(&part);
            if part.is_declaration || part.is_external || part.is_artificial {
                continue;
            }
            let offset = part.member_offset.filter(|_| part.bit_size.is_none()).unwrap_or(0);
            (name, offset, part.bit_size, part.constant_value(4, true)).hash(&mut hasher);
            let ty = self.units.peeled(part.ty);
            let is_float = |ty: &Entry| ty.encoding == Some(dw::DW_ATE_float.0.into());
            ty.as_ref().is_some_and(is_float).hash(&mut hasher);
        }
        hasher.finish()
    }
}

fn is_identifier(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '$')
}

fn without_parameter_names(ty: Type) -> Type {
    let Type::Function(mut signature) = ty else { return ty };
    Arc::make_mut(&mut signature).parameters.iter_mut().for_each(|p| p.name = None);
    Type::Function(signature)
}

/// The function that a resolver returns a pointer to, unless its type is a mere placeholder.
fn resolved_function(resolver: Type) -> Option<Type> {
    let Type::Function(resolver) = resolver else { return None };
    let Type::Pointer(pointer) = &resolver.returns else { return None };
    let Type::Function(signature) = &pointer.to else { return None };
    let is_placeholder = signature.parameters.is_empty() && signature.returns == Type::Void;
    (!is_placeholder).then(|| pointer.to.clone())
}

fn convention_name(code: u64) -> Option<String> {
    let known = match code {
        // The standard's own codes all mean the platform's convention.
        0..0x40 => return None,
        0xb1 => "stdcall",
        0xb3 => "fastcall",
        0xb5 => "thiscall",
        0xc0 => "vectorcall",
        0xc1 => "ms_abi",
        0xc2 => "sysv_abi",
        0xc8 => "swift",
        0xc9 => "preserve_most",
        0xca => "preserve_all",
        0xcb => "regcall",
        other => return Some(format!("convention_{other}")),
    };
    Some(known.to_owned())
}
