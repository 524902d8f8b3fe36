//! The library's own types among the arguments of a template (2.23), through pointers, arrays,
//! function types and the standard library's templates.

use gimli::constants as dw;

use super::entry::{Entry, is_record, is_record_or_enum};
use super::function::ParameterList;
use super::index::Index;
use super::named_types::NamedTypes;
use super::names::template_parameters;
use crate::limits;
use crate::model::{Scalar, TypeId, is_in_standard_namespace};
use crate::names::type_spelling::{type_names, unqualified};

/// Each once, in the order of the arguments. A nested class has those of the classes around it.
pub fn own_types<'a>(
    index: &Index<'a>,
    named: &mut NamedTypes<'a>,
    class: &Entry<'a>,
) -> Vec<TypeId> {
    let mut search = Search { named, found: Vec::new(), parts_left: limits::TYPE_PARTS };
    let mut scope = Some(class.clone());
    for _ in 0..limits::TYPE_DEPTH {
        let Some(class) = scope.filter(|entry| is_record(entry.tag)) else { break };
        search.arguments_of(&class, 0);
        scope = index.parent(class.origin.unwrap_or(class.die));
    }
    search.found
}

struct Search<'s, 'a> {
    named: &'s mut NamedTypes<'a>,
    found: Vec<TypeId>,
    parts_left: usize,
}

impl<'a> Search<'_, 'a> {
    /// A name is there even if the class is only declared, unless `-gsimple-template-names` left
    /// the arguments to the entry's children.
    fn arguments_of(&mut self, class: &Entry<'a>, depth: usize) {
        if class.name().is_some_and(|name| name.contains('<')) {
            // Respelled, since clang writes an enumerator where gcc names the enum.
            let qualified = self.named.names.qualified(class).unwrap_or_default();
            let name = unqualified(&qualified);
            self.in_text(name.split_once('<').unwrap_or_default().1, depth);
            return;
        }
        for parameter in template_parameters(class) {
            self.in_type_of(&parameter, depth + 1);
        }
    }

    fn in_text(&mut self, text: &str, depth: usize) {
        for name in type_names(text) {
            if !self.may_go_on(depth) {
                return;
            }
            if is_in_standard_namespace(name) {
                self.in_text(name.split_once('<').unwrap_or_default().1, depth + 1);
            } else if Scalar::named(name).is_none()
                && let Some(id) = self.named.find(name)
            {
                self.add(id);
            }
        }
    }

    fn in_type_of(&mut self, entry: &Entry<'a>, depth: usize) {
        let Some(ty) = entry.peeled_type() else { return };
        if !self.may_go_on(depth) {
            return;
        }
        if !is_record_or_enum(ty.tag) {
            self.in_type_of(&ty, depth + 1);
            if ty.tag == dw::DW_TAG_subroutine_type {
                for parameter in ParameterList::of(&ty).entries {
                    self.in_type_of(&parameter, depth + 1);
                }
            }
        } else if let Some(name) = self.named.names.qualified(&ty) {
            if is_in_standard_namespace(&name) {
                self.arguments_of(&ty, depth);
            } else {
                let id = self.named.record_or_enum(&ty, &name);
                self.add(id);
            }
        }
    }

    fn may_go_on(&mut self, depth: usize) -> bool {
        self.parts_left = self.parts_left.saturating_sub(1);
        self.parts_left > 0 && depth < limits::TYPE_DEPTH
    }

    fn add(&mut self, id: TypeId) {
        if !self.found.contains(&id) {
            self.found.push(id);
        }
    }
}
