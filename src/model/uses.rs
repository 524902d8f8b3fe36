//! How the interface uses its named types: as values in calls, or as objects in memory.

use rustc_hash::FxHashSet;

use super::{Abi, Body, Signature, Type, TypeId};

/// The side that calls a function. The other one implements it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Caller {
    Program,
    Library,
    /// A virtual function, or a pointer in a struct.
    Either,
}

#[derive(Default)]
pub struct Uses<'a> {
    /// The signatures that take or return a named type, also those of callbacks and virtual
    /// functions.
    pub calls: Vec<&'a Signature>,
    /// The types among their values that a program may send to the library.
    pub sent_by_programs: FxHashSet<TypeId>,
    /// Those that a variable or an element of an array has, that something points to, or that count
    /// by themselves. The types of members are not among them for that alone.
    pub in_memory: FxHashSet<TypeId>,
}

impl Caller {
    /// Whoever receives a callback is the one to call it.
    pub fn of_callback(self) -> Self {
        match self {
            Self::Program => Self::Library,
            Self::Library => Self::Program,
            Self::Either => Self::Either,
        }
    }
}

impl<'a> Uses<'a> {
    pub fn of(abi: &'a Abi) -> Self {
        let mut uses = Self::default();
        for ty in abi.interface().filter_map(|symbol| symbol.ty.as_ref()) {
            match ty {
                Type::Function(signature) => uses.add_call(signature, Caller::Program),
                _ => uses.add_object(ty),
            }
        }
        uses.in_memory.extend(abi.types.declared().chain(abi.types.roots()));
        for callback in abi.callbacks() {
            uses.add_object(&callback.ty);
        }
        for id in abi.reached_types() {
            uses.in_memory.extend(abi.types[id].holds());
            let Body::Record(record) = abi.types[id].public_body() else { continue };
            for part in record.parts().filter(|part| !matches!(part, Type::Named(_))) {
                uses.add_object(part);
            }
        }
        uses
    }

    /// The named types that calls take or return.
    pub fn passed(&self) -> FxHashSet<TypeId> {
        let mut passed = FxHashSet::default();
        for value in self.calls.iter().flat_map(|signature| signature.values()) {
            if let Type::Named(id) = value {
                passed.insert(*id);
            }
        }
        passed
    }

    fn add_object(&mut self, ty: &'a Type) {
        match ty {
            Type::Void | Type::Unknown | Type::Scalar(_) => {}
            Type::Named(id) => {
                self.in_memory.insert(*id);
            }
            Type::Pointer(pointer) => self.add_object(&pointer.to),
            Type::Array(array) => self.add_object(&array.element),
            Type::MemberPointer(parts) => {
                self.add_object(&parts.0);
                self.add_object(&parts.1);
            }
            Type::Function(signature) => self.add_call(signature, Caller::Either),
        }
    }

    fn add_call(&mut self, signature: &'a Signature, caller: Caller) {
        if signature.values().any(|value| matches!(value, Type::Named(_))) {
            self.calls.push(signature);
        }
        match &signature.returns {
            Type::Named(id) => {
                if caller != Caller::Program {
                    self.sent_by_programs.insert(*id);
                }
            }
            other => self.add_object(other),
        }
        for parameter in &signature.parameters {
            match &parameter.ty {
                Type::Named(id) => {
                    if caller != Caller::Library {
                        self.sent_by_programs.insert(*id);
                    }
                }
                Type::Pointer(pointer) if let Type::Function(callback) = &pointer.to => {
                    self.add_call(callback, caller.of_callback());
                }
                other => self.add_object(other),
            }
        }
    }
}

impl Abi {
    /// These types, with those of their bases and members at any depth.
    pub fn with_parts(&self, ids: impl IntoIterator<Item = TypeId>) -> FxHashSet<TypeId> {
        let mut pending = Vec::from_iter(ids);
        let mut found = FxHashSet::default();
        while let Some(id) = pending.pop() {
            if !found.insert(id) {
                continue;
            }
            let Body::Record(record) = &self.types[id].body else { continue };
            for part in record.parts() {
                if let Type::Named(id) = part.without_arrays() {
                    pending.push(*id);
                }
            }
        }
        found
    }
}
