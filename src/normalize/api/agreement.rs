//! Whether the library's debug info and its headers describe the same thing. They may use other
//! names for it, as Rust and its C header do.

use rustc_hash::FxHashMap;

use crate::model::{Body, Class, Definition, Enum, Record, Signature, Type, TypeId};
use crate::target::layout::Layout;

/// The two descriptions. In each pair of arguments, the library's comes first.
pub struct Views<'a> {
    pub library: Layout<'a>,
    pub headers: Layout<'a>,
}

impl Views<'_> {
    pub fn definitions_agree(&self, own: TypeId, declared: TypeId) -> bool {
        let own = &self.library.types[own];
        let declared = &self.headers.types[declared];
        let has_same_name = own.name == declared.name;
        match (&own.body, &declared.body) {
            // Another library's type may be of another version, whose insides are its own matter.
            (Body::Record(own), Body::Record(record)) if !declared.in_headers => {
                own.size == record.size
            }
            (Body::Record(own), Body::Record(declared)) => {
                self.records_agree(own, declared)
                    && (!has_same_name || have_same_parts(own, declared))
            }
            (Body::Enum(own), Body::Enum(body)) => {
                own.size == body.size
                    && (!declared.in_headers || enums_agree(own, body, has_same_name))
            }
            (own @ Body::Scalar { .. }, declared @ Body::Scalar { .. }) => own == declared,
            _ => true,
        }
    }

    fn records_agree(&self, own: &Record, declared: &Record) -> bool {
        let by_name: FxHashMap<&str, _> =
            own.members.iter().map(|m| (m.name.as_str(), m)).collect();
        for member in &declared.members {
            if let Some(own) = by_name.get(member.name.as_str())
                && (own.bit_offset != member.bit_offset
                    || own.width != member.width
                    || !self.types_agree(&own.ty, &member.ty))
            {
                return false;
            }
        }
        let mut virtuals = own.virtuals.iter().zip(&declared.virtuals);
        own.size == declared.size
            && virtuals.all(|(own, declared)| match (&own.ty, &declared.ty) {
                (Some(own_type), Some(declared_type)) if own.name == declared.name => {
                    self.types_agree(own_type, declared_type)
                }
                _ => true,
            })
    }

    /// Named types are compared on their own, so only what surrounds them counts here.
    pub fn types_agree(&self, own: &Type, declared: &Type) -> bool {
        match (own, declared) {
            (Type::Unknown, _) | (_, Type::Unknown) => true,
            (Type::Named(own), Type::Named(declared)) => {
                may_be_one_type(&self.library.types[*own], &self.headers.types[*declared])
            }
            (Type::Function(own), Type::Function(declared)) => self.signatures_agree(own, declared),
            (Type::Array(own), Type::Array(declared)) => {
                self.types_agree(&own.element, &declared.element)
            }
            (Type::Pointer(own), Type::Pointer(declared)) => {
                // A header may say `void *` for anything.
                std::mem::discriminant(&own.to) != std::mem::discriminant(&declared.to)
                    || self.types_agree(&own.to, &declared.to)
            }
            _ => {
                let is_float = self.library.class(own) == Some(Class::Float);
                self.library.size(own) == self.headers.size(declared)
                    && is_float == (self.headers.class(declared) == Some(Class::Float))
            }
        }
    }

    fn signatures_agree(&self, own: &Signature, declared: &Signature) -> bool {
        let mut pairs = own.parameters.iter().zip(&declared.parameters);
        let parameters_agree = own.parameters.len() == declared.parameters.len()
            && own.variadic == declared.variadic
            && pairs.all(|(own, declared)| self.types_agree(&own.ty, &declared.ty));
        (parameters_agree || own.unprototyped || declared.unprototyped)
            && self.types_agree(&own.returns, &declared.returns)
    }
}

/// A class of the standard library is known only by its name, which tells libc++ from libstdc++,
/// and the two ABIs of `std::string` apart.
pub fn may_be_one_type(own: &Definition, declared: &Definition) -> bool {
    !own.is_standard() || !declared.is_standard() || own.name == declared.name
}

fn have_same_parts(own: &Record, declared: &Record) -> bool {
    let own_slots = own.virtuals.iter().map(|method| (method.slot, &method.name));
    own.members.len() == declared.members.len()
        && own_slots.eq(declared.virtuals.iter().map(|method| (method.slot, &method.name)))
}

fn enums_agree(own: &Enum, declared: &Enum, has_same_name: bool) -> bool {
    if has_same_name {
        return own.enumerators == declared.enumerators;
    }
    let own_values = own.enumerators.iter().map(|enumerator| enumerator.value);
    own_values.eq(declared.enumerators.iter().map(|enumerator| enumerator.value))
}
