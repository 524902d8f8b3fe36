//! Types as libabigail spells them, such as `const size_t*` and `unsigned long int`.

use crate::model::{Member, PointerKind, Type, Types, Written};

/// A type where a declaration uses it.
#[derive(Clone, Copy)]
pub struct TypeUse<'a> {
    pub ty: &'a Type,
    pub written: &'a Written,
}

impl<'a> TypeUse<'a> {
    pub fn new(ty: &'a Type, written: &'a Written) -> Self {
        Self { ty, written }
    }

    pub fn of_member(member: &'a Member) -> Self {
        Self::new(&member.ty, &member.written)
    }

    /// What a pointer points to, or the element of an array.
    pub fn inner(self) -> Option<Self> {
        match self.ty {
            Type::Pointer(pointer) => Some(Self::new(&pointer.to, &pointer.written)),
            Type::Array(array) => Some(Self::new(&array.element, &array.written)),
            _ => None,
        }
    }

    /// `None` for a function, which no one writes into a suppression file.
    pub fn spelled(self, types: &Types) -> Option<String> {
        let (name, is_pointer) = match self.written.typedefs().first() {
            Some(typedef) => (typedef.name.clone(), false),
            None => (self.without_typedefs(types)?, matches!(self.ty, Type::Pointer(_))),
        };
        Some(match (self.written.is_const(), is_pointer) {
            (false, _) => name,
            (true, true) => format!("{name} const"),
            (true, false) => format!("const {name}"),
        })
    }

    /// Those further in stay.
    pub fn without_typedefs(self, types: &Types) -> Option<String> {
        Some(match self.ty {
            Type::Void => "void".to_owned(),
            Type::Scalar(scalar)
                if scalar.name.ends_with("long") || scalar.name.ends_with("short") =>
            {
                format!("{} int", scalar.name)
            }
            Type::Scalar(scalar) => scalar.name.to_owned(),
            Type::Named(id) => match (types[*id].source_name(), types[*id].keyword()) {
                (name, Some(keyword)) if is_of_anonymous_type(name) => {
                    format!("__anonymous_{}__", keyword.as_str())
                }
                (name, _) => name.to_owned(),
            },
            Type::Pointer(pointer) => {
                let pointee = self.inner()?.spelled(types)?;
                // A baseline has only this of how it was written.
                let lacks_const = pointer.to_const
                    && !pointer.written.is_const()
                    && pointer.written.typedefs().is_empty();
                let mark = match pointer.kind {
                    PointerKind::Pointer => "*",
                    PointerKind::Reference => "&",
                    PointerKind::RvalueReference => "&&",
                };
                [if lacks_const { "const " } else { "" }, &pointee, mark].concat()
            }
            Type::Array(array) => {
                let length = array.length.map(|length| length.to_string()).unwrap_or_default();
                format!("{}[{length}]", self.inner()?.spelled(types)?)
            }
            Type::Unknown | Type::Function(_) | Type::MemberPointer(_) => return None,
        })
    }
}

/// symgate calls an anonymous type after its member, as in `job.state`.
fn is_of_anonymous_type(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, member)| !member.contains('>'))
}
