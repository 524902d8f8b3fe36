//! How the interface uses its named types: as values in calls, or as objects in memory.

use rustc_hash::FxHashSet;

use super::{Abi, Body, Type, TypeId};

#[derive(Default)]
pub struct Uses {
    /// The types of parameters, also those of callbacks and virtual functions.
    pub arguments: FxHashSet<TypeId>,
    pub results: FxHashSet<TypeId>,
    /// Those that a variable or an element of an array has, that something points to, or that count
    /// by themselves. The types of members are not among them for that alone.
    pub in_memory: FxHashSet<TypeId>,
}

impl Uses {
    pub fn of(abi: &Abi) -> Self {
        let mut uses = Self::default();
        let declared = abi.declared_types();
        for ty in abi.interface().filter_map(|symbol| symbol.ty.as_ref()).chain(&declared) {
            uses.add_object(ty);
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

    fn add_object(&mut self, ty: &Type) {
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
            Type::Function(signature) => {
                for (position, value) in signature.values().enumerate() {
                    match value {
                        Type::Named(id) if position == 0 => self.results.extend([id]),
                        Type::Named(id) => self.arguments.extend([id]),
                        _ => self.add_object(value),
                    }
                }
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
            let Body::Record(record) = &self.types[id].body else {
                found.insert(id);
                continue;
            };
            if !found.insert(id) {
                continue;
            }
            for mut part in record.parts() {
                while let Type::Array(array) = part {
                    part = &array.element;
                }
                if let Type::Named(id) = part {
                    pending.push(*id);
                }
            }
        }
        found
    }
}
