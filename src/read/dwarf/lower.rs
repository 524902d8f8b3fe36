//! Turns the entries that exports reach into model types. Named types are queued rather than
//! entered, which ends cycles.

use std::sync::Arc;

use gimli::constants as dw;
use rustc_hash::FxHashMap;

use super::entry::{Entry, is_record, is_transparent};
use super::index::{Index, Language};
use super::matching::Match;
use super::names::{Names, is_source_file};
use super::spelling;
use super::units::{Die, Units};
use crate::limits;
use crate::model::{Array, Body, Class, Library, Pointer, PointerKind};
use crate::model::{Scalar, Symbol, Target, Type, TypeId, Types};
use crate::read::Context;
use crate::read::noise::{self, Origin};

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
    pub owns_standard_library: bool,
    /// Anonymous members are copied into each owner, so nesting can multiply them.
    anonymous_members_left: usize,
    lowered: FxHashMap<Die, Type>,
    pub anonymous: FxHashMap<Die, (Type, usize)>,
    pub identities: FxHashMap<Identity, TypeId>,
}

/// What makes two definitions the same type. C, unlike C++, lets units reuse a name.
#[derive(Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Identity {
    pub name: String,
    pub file: Option<String>,
    pub size: Option<u64>,
    pub fingerprint: u64,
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
            target: library.abi.target.clone(),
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

    pub fn unfollowed(&mut self) -> Type {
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
            tag if (is_record(tag) || tag == dw::DW_TAG_enumeration_type)
                && self.names.qualified(&entry).is_none() =>
            {
                return self.anonymous(entry, hint);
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
        let is_foreign = self.index.traits(entry.die).language == Language::Other;
        let dimensions = self.units.children(entry, |tag| tag == dw::DW_TAG_subrange_type);
        for dimension in dimensions.iter().take(limits::TYPE_DEPTH).rev() {
            let first = dimension.lower_bound.unwrap_or(u64::from(is_foreign));
            let by_bound =
                dimension.upper_bound.map(|last| last.wrapping_sub(first).wrapping_add(1));
            // Compilers disagree on how to write `[0]`, which is used as `[]` is.
            let is_real = |length: &u64| *length != 0 && *length != 1 << 32 && *length != u64::MAX;
            let length = dimension.count.or(by_bound).filter(is_real);
            // Fortran passes an array without constant bounds as a descriptor.
            if is_foreign && length.is_none() {
                return Type::Unknown;
            }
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
