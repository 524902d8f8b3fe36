//! What a class's constructors, destructor and assignments say about how it is passed and laid out.

use gimli::constants as dw;

use super::entry::Entry;
use super::function::ParameterList;
use super::names::Names;
use crate::model::PointerKind;

/// A summary of the special member functions that the source declares for one class.
#[derive(Default)]
pub struct SpecialMembers {
    any_is_declared: bool,
    /// A destructor, copy constructor or move constructor has a body of the user's.
    any_is_user_provided: bool,
    /// Of copy and move constructors.
    has_usable_copy: bool,
    has_deleted_copy: bool,
    has_move_assignment: bool,
}

impl SpecialMembers {
    /// Takes one member function of the class into account.
    pub fn note<'a>(&mut self, method: &Entry<'a>, class: &Entry<'a>, names: &mut Names<'a>) {
        let Some(name) = method.name_bytes() else { return };
        let Some(class_name) = class.name_bytes() else { return };
        let is_user_provided = !method.is_deleted && !method.is_defaulted_in_class;
        if name.starts_with(b"~") {
            self.any_is_declared = true;
            self.any_is_user_provided |= is_user_provided;
        } else if name == constructor_name(class_name) {
            self.any_is_declared = true;
            if reference_to_own_class(method, class, names).is_none() {
                return;
            }
            self.has_deleted_copy |= method.is_deleted;
            self.has_usable_copy |= !method.is_deleted;
            self.any_is_user_provided |= is_user_provided;
        } else if name == b"operator="
            && let Some(kind) = reference_to_own_class(method, class, names)
        {
            self.any_is_declared = true;
            self.has_move_assignment |= kind == PointerKind::RvalueReference;
        }
    }

    /// Whether there is a constructor, a destructor, or a copy or move assignment.
    pub fn any_is_declared(&self) -> bool {
        self.any_is_declared
    }

    /// Whether they make the class "non-trivial for the purposes of calls" (Itanium C++ ABI): a
    /// copy constructor, move constructor or destructor is not trivial, or all copy and move
    /// constructors are deleted.
    pub fn are_non_trivial_for_calls(&self) -> bool {
        // A move assignment deletes the implicit copy constructor.
        let cannot_be_copied =
            !self.has_usable_copy && (self.has_deleted_copy || self.has_move_assignment);
        self.any_is_user_provided || cannot_be_copied
    }
}

/// The name of the class without its template arguments.
fn constructor_name(class_name: &[u8]) -> &[u8] {
    class_name.split(|&byte| byte == b'<').next().unwrap_or(class_name)
}

/// The kind of reference, if the method's only parameter is one to its own class.
fn reference_to_own_class<'a>(
    method: &Entry<'a>,
    class: &Entry<'a>,
    names: &mut Names<'a>,
) -> Option<PointerKind> {
    let mut parameters = ParameterList::of(method).entries;
    parameters.retain(|parameter| !parameter.is_artificial);
    let [only] = &parameters[..] else { return None };
    let reference = only.peeled_type()?;
    let kind = match reference.tag {
        dw::DW_TAG_reference_type => PointerKind::Reference,
        dw::DW_TAG_rvalue_reference_type => PointerKind::RvalueReference,
        _ => return None,
    };
    let target = reference.peeled_type()?;
    let is_own = target.die == class.die || names.qualified(&target) == names.qualified(class);
    if is_own { Some(kind) } else { None }
}
