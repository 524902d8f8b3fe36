//! Turns entries into the model's types, under the names that they would have from DWARF.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use super::bit_fields::Counting;
use super::document::{Corpus, Declaration, Document, Entry, Function, Id, NamedType};
use super::names::{Names, file_of};
use super::variables;
use crate::error::{Error, Result};
use crate::heuristics::cxx_runtime::is_cxx_runtime;
use crate::limits;
use crate::model::raw::{Discriminator, RawTypes};
use crate::model::{
    Abi, Array, Body, CallFlags, Kind, Parameter, Pointer, Scalar, Signature, Symbol, Target, Type,
    TypeId, TypeKeyword, Typedef, Written, WrittenDefinition, is_in_standard_namespace,
};
use crate::names::demangle::class_name;
use crate::names::{special, type_spelling};
use crate::read::Context;
use crate::read::built_in::{self, BuiltIn};
use crate::read::identities::{Identities, is_identified_by_name};

pub struct Lowerer<'d, 'a> {
    pub document: &'d Document<'a>,
    pub counting: Counting,
    /// Anonymous types multiply, since each use gives one another name or a copy of its members.
    pub anonymous_members_left: usize,
    names: &'d Names<'d>,
    is_cxx_runtime: bool,
    keeps_written_types: bool,
    pub raw: RawTypes,
    identities: Identities,
    lowered: FxHashMap<Id, Type>,
    /// The named types of which more is still to be read.
    pending: Vec<(TypeId, &'d NamedType<'a>)>,
    fault: Option<Error>,
}

impl<'d, 'a> Lowerer<'d, 'a> {
    pub fn new(
        document: &'d Document<'a>,
        names: &'d Names<'d>,
        abi: &Abi,
        context: &Context,
    ) -> Self {
        let is_big_endian = abi.target.as_ref().is_some_and(Target::is_big_endian);
        Self {
            document,
            counting: Counting::of(document, is_big_endian),
            anonymous_members_left: limits::FLATTENED_MEMBERS,
            names,
            is_cxx_runtime: is_cxx_runtime(abi.symbols.iter()),
            keeps_written_types: context.keeps_written_types,
            raw: RawTypes::default(),
            identities: Identities::default(),
            lowered: FxHashMap::default(),
            pending: Vec::new(),
            fault: None,
        }
    }

    /// Gives each symbol the type of its own declaration, or else of an alias's.
    pub fn describe_symbols(&mut self, corpus: &Corpus, symbols: &mut [Symbol]) {
        let mut declarations: FxHashMap<&str, &Declaration> = FxHashMap::default();
        for declaration in &corpus.declarations {
            let best = declarations.entry(&declaration.symbol).or_insert(declaration);
            if declaration.trust > best.trust {
                *best = declaration;
            }
        }
        for aliases in &corpus.aliases {
            let Some(&declared) = aliases.iter().find_map(|name| declarations.get(&**name)) else {
                continue;
            };
            for alias in aliases {
                declarations.entry(alias).or_insert(declared);
            }
        }
        for symbol in symbols {
            if special::is_vtable(&symbol.name) || special::is_type_info(&symbol.name) {
                let class = class_name(&symbol.name).and_then(|name| self.find(&name));
                symbol.ty = class.map(|id| Type::pointer_to(Type::Named(id)));
            } else if let Some(declaration) = declaration_of(symbol, &declarations)
                // What lies at the address of an ifunc is its resolver.
                && (symbol.kind != Some(Kind::Ifunc) || declaration.name == symbol.name)
            {
                let ty = self.lower(declaration.ty, &symbol.name, 0);
                symbol.ty = Some(ty).filter(|ty| *ty != Type::Unknown);
                symbol.written = self.written(declaration.ty);
                symbol.location.clone_from(&declaration.location);
                // In C++, a constant may be made at run time, and `constexpr` is not recorded.
                if symbol.kind == Some(Kind::Object) && !self.document.has_cxx {
                    symbol.writable = variables::is_writable(self.document, declaration.ty);
                }
            }
        }
    }

    /// Takes a named type of which more is still to be read. There is none after a fault.
    pub fn next_pending(&mut self) -> Option<(TypeId, &'d NamedType<'a>)> {
        if self.fault.is_some() { None } else { self.pending.pop() }
    }

    pub fn finish(self) -> Result<RawTypes> {
        self.fault.map_or(Ok(self.raw), Err)
    }

    /// An anonymous type that turns up is named `hint`.
    pub fn lower(&mut self, id: Id, hint: &str, depth: usize) -> Type {
        if let Some(known) = self.lowered.get(&id) {
            return known.clone();
        }
        if depth > limits::TYPE_DEPTH {
            return self.fail(limits::exceeded("the nesting of a type", limits::TYPE_DEPTH));
        }
        // These may be or lead to an anonymous type, whose name depends on the way there.
        let ty = match self.document.entry(id) {
            Entry::Qualified { of, .. } => self.lower(*of, hint, depth + 1),
            Entry::Pointer { to, kind } => {
                let to_const = self.is_const(*to);
                let written = self.written(*to);
                let to = self.lower(*to, hint, depth + 1);
                Type::Pointer(Arc::new(Pointer { kind: *kind, to_const, to, written }))
            }
            Entry::Array { element, lengths } => {
                let mut ty = self.lower(*element, hint, depth + 1);
                let mut of_element = self.written(*element);
                for &length in lengths.iter().take(limits::TYPE_DEPTH).rev() {
                    let written = std::mem::take(&mut of_element);
                    ty = Type::Array(Arc::new(Array { written, ..Array::new(ty, length) }));
                }
                ty
            }
            Entry::Named(named) if named.head.name.is_none() => self.anonymous(named, hint),
            entry => {
                // Entered first, so that a type which contains itself ends the walk.
                self.lowered.insert(id, Type::Unknown);
                let ty = self.lower_once(entry, hint, depth + 1);
                let ty = self.within_limits(ty);
                self.lowered.insert(id, ty.clone());
                return ty;
            }
        };
        self.within_limits(ty)
    }

    fn lower_once(&mut self, entry: &'d Entry<'a>, hint: &str, depth: usize) -> Type {
        match entry {
            Entry::Missing { mentioned_at } => {
                let error = self.document.error_at(*mentioned_at, "no type has this type-id");
                self.fail(error.help("run abidw again, or pass --symbols-only"))
            }
            Entry::BuiltIn { name, bits } => self.built_in(name, bits / 8),
            Entry::MemberPointer { class, member } => {
                let parts = (self.lower(*class, hint, depth), self.lower(*member, hint, depth));
                Type::MemberPointer(Arc::new(parts))
            }
            Entry::Typedef { head, of } => {
                let name = self.names.qualified(head);
                self.lower(*of, name.as_deref().unwrap_or(hint), depth)
            }
            Entry::Function(function) => self.function(function, hint, depth),
            Entry::Named(named) => match self.names.qualified(&named.head) {
                Some(name) => Type::Named(self.named(named, &name)),
                None => Type::Unknown,
            },
            _ => Type::Unknown,
        }
    }

    fn within_limits(&mut self, ty: Type) -> Type {
        if ty.is_within_limits() {
            return ty;
        }
        self.fail(limits::exceeded("the number of parts of a type", limits::TYPE_PARTS))
    }

    /// Keeps the first fault, and gives the type that stands in until the reading ends with it.
    pub fn fail(&mut self, fault: Error) -> Type {
        self.fault.get_or_insert(fault);
        Type::Unknown
    }

    /// How the source writes a type.
    pub fn written(&self, mut id: Id) -> Written {
        if !self.keeps_written_types {
            return Written::default();
        }
        let mut has_const = false;
        let mut typedefs = Vec::new();
        for _ in 0..limits::TYPE_DEPTH {
            match self.document.entry(id) {
                Entry::Qualified { of, is_const, .. } => {
                    has_const |= *is_const && typedefs.is_empty();
                    id = *of;
                }
                Entry::Typedef { head, of } => {
                    let name = self.names.qualified(head).unwrap_or_default();
                    typedefs.push(Typedef { name, paths: head.paths() });
                    id = *of;
                }
                _ => break,
            }
        }
        Written::new(has_const, typedefs)
    }

    /// An array is `const` if its elements are.
    fn is_const(&self, mut id: Id) -> bool {
        for _ in 0..limits::TYPE_DEPTH {
            match self.document.entry(id) {
                Entry::Qualified { is_const: true, .. } => return true,
                Entry::Qualified { of, .. }
                | Entry::Typedef { of, .. }
                | Entry::Array { element: of, .. } => id = *of,
                _ => break,
            }
        }
        false
    }

    fn built_in(&mut self, name: &str, size: u64) -> Type {
        if name.contains("nullptr") {
            return Type::pointer_to(Type::Void);
        }
        // clang calls them all so, and abidw then takes them for one type.
        if name == "complex" {
            return Type::Unknown;
        }
        // Version 1 takes the typedefs of <stdatomic.h> for built-in types.
        let name = match name.strip_prefix("atomic_") {
            Some(integer) => plain_integer(integer, size),
            None => name,
        };
        match built_in::by_name(name, size, self.document.pointer_size) {
            BuiltIn::Void => Type::Void,
            BuiltIn::Known(scalar) => Type::Scalar(scalar),
            BuiltIn::Other { name, class, size, encoding } => {
                let body = Body::Scalar { class, size, encoding };
                Type::Named(self.identities.define(&mut self.raw, name, size, body))
            }
        }
    }

    fn function(&mut self, function: &Function, owner: &str, depth: usize) -> Type {
        let mut parameters = Vec::with_capacity(function.parameters.len());
        let mut seen_names = FxHashSet::default();
        for (position, parameter) in function.parameters.iter().enumerate() {
            let name = match &parameter.name {
                // Past `this` come the compiler's own parameters of constructors and destructors.
                _ if parameter.is_artificial && position > 0 => continue,
                _ if parameter.is_artificial => Some("this"),
                Some(name) if !seen_names.insert(name) && !self.document.has_cxx => continue,
                Some(name) => built_in::parameter_name(name),
                None => None,
            };
            let ty = self.value(parameter.ty, owner, name, depth);
            let written = self.written(parameter.ty);
            parameters.push(Parameter { written, ..Parameter::new(name.map(Box::from), ty) });
        }
        let returns = match function.returns {
            Some(id) => self.value(id, owner, Some("return"), depth),
            None => Type::Void,
        };
        // C's `f()` is written as `f(...)`.
        let unprototyped = function.is_variadic && parameters.is_empty();
        Type::Function(Arc::new(Signature {
            parameters,
            variadic: function.is_variadic && !unprototyped,
            unprototyped,
            returns,
            written_result: function.returns.map(|id| self.written(id)).unwrap_or_default(),
            convention: None,
            flags: CallFlags::default(),
        }))
    }

    /// An argument or a result. The only arrays that can be one are vectors.
    fn value(&mut self, id: Id, owner: &str, part: Option<&str>, depth: usize) -> Type {
        let hint = part.map(|part| format!("{owner}.{part}"));
        let mut ty = self.lower(id, hint.as_deref().unwrap_or(owner), depth);
        if let Type::Array(array) = &mut ty {
            Arc::make_mut(array).vector = true;
        }
        ty
    }

    fn anonymous(&mut self, named: &'d NamedType<'a>, name: &str) -> Type {
        let parts = named.members.len() + named.enumerators.len() + name.len() / 8;
        match self.anonymous_members_left.checked_sub(parts + 1) {
            Some(left) => self.anonymous_members_left = left,
            None => return self.fail(too_many_anonymous_members()),
        }
        Type::Named(self.named(named, name))
    }

    fn named(&mut self, mut named: &'d NamedType<'a>, name: &str) -> TypeId {
        if named.is_only_declared
            && let Some(Entry::Named(found)) =
                self.names.find(name).map(|id| self.document.entry(id))
        {
            named = found;
        }
        let mut discriminator = Discriminator::default();
        if !named.is_only_declared {
            discriminator.size = Some(named.bits / 8);
            let file = file_of(named);
            let written = named.head.name.as_deref().map(str::as_bytes);
            if !written.is_some_and(|written| is_identified_by_name(name, written, file)) {
                discriminator.file = file.map(str::to_owned);
                discriminator.fingerprint = fingerprint(named);
            }
        }
        let with_keyword = format!("{} {name}", named.keyword.as_str());
        let (id, is_new) = self.identities.identify(&mut self.raw, with_keyword, discriminator);
        if is_new {
            let facts = &mut self.raw.facts[id];
            facts.unqualified_name = named.head.name.as_deref().map(Box::from);
            facts.is_standard = named.keyword != TypeKeyword::Enum
                && !self.is_cxx_runtime
                && is_in_standard_namespace(name);
            if !named.is_only_declared {
                self.raw.types[id].location.clone_from(&named.head.location);
                self.raw.types[id].written =
                    WrittenDefinition { is_class: named.is_class, paths: named.head.paths() };
            }
            self.pending.push((id, named));
        }
        id
    }

    /// The type with a name as the compiler or the demangler spells it.
    fn find(&mut self, spelled: &str) -> Option<TypeId> {
        let id = self.names.find(&type_spelling::template_name(spelled))?;
        match self.lower(id, spelled, 0) {
            Type::Named(id) => Some(id),
            _ => None,
        }
    }

    /// The library's own types among the template arguments in a name, each once.
    pub fn own_arguments(&mut self, instance: &str) -> Vec<TypeId> {
        let mut found = Vec::new();
        for name in type_spelling::own_arguments(instance, is_in_standard_namespace) {
            if Scalar::named(name).is_none()
                && let Some(id) = self.find(name)
                && !found.contains(&id)
            {
                found.push(id);
            }
        }
        found
    }
}

/// For a name such as `uintptr_t` or `llong`.
fn plain_integer(name: &str, size: u64) -> &str {
    let is_unsigned = name.starts_with('u') || name == "size_t";
    let [signed, unsigned] = match size {
        _ if name == "bool" || name == "char" => return name,
        _ if name.ends_with("llong") => ["long long", "unsigned long long"],
        1 => ["signed char", "unsigned char"],
        2 => ["short", "unsigned short"],
        4 => ["int", "unsigned int"],
        _ => ["long", "unsigned long"],
    };
    if is_unsigned { unsigned } else { signed }
}

fn declaration_of<'d, 'a>(
    symbol: &Symbol,
    declarations: &FxHashMap<&str, &'d Declaration<'a>>,
) -> Option<&'d Declaration<'a>> {
    let by_symbol = declarations.get(&*symbol.spelled()).copied();
    // A name alone stands for the version that programs link to.
    if symbol.default_mark() == Some(true)
        && let Some(&by_name) = declarations.get(&*symbol.name)
        && by_symbol.is_none_or(|by_symbol| by_name.trust > by_symbol.trust)
    {
        return Some(by_name);
    }
    by_symbol
}

pub fn too_many_anonymous_members() -> Error {
    limits::exceeded("the number of members of anonymous types", limits::FLATTENED_MEMBERS)
}

fn fingerprint(named: &NamedType) -> u64 {
    let mut hasher = FxHasher::default();
    for member in &named.members {
        (&member.name, member.bit_offset).hash(&mut hasher);
    }
    named.enumerators.hash(&mut hasher);
    hasher.finish()
}
