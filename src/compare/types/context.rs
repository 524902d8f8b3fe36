//! What every part of the walk over the types works with.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::queue::{Queue, TypePair};
use crate::model::{Abi, Definition, Evidence, Type, TypeId};
use crate::target::layout::Layout;

pub struct Context<'a> {
    pub old: TypeSide<'a>,
    pub new: TypeSide<'a>,
    pub queue: Queue<'a>,
}

/// The types of one library.
pub struct TypeSide<'a> {
    pub layout: Layout<'a>,
    /// Where a signature states no calling convention, it may have any.
    pub hides_conventions: bool,
    source_names: OnceCell<FxHashSet<&'a str>>,
}

impl<'a> Context<'a> {
    pub fn new(old: TypeSide<'a>, new: TypeSide<'a>) -> Self {
        Self { old, new, queue: Queue::default() }
    }

    pub fn has_same_size(&self, pair: &TypePair) -> bool {
        self.old.layout.size(&Type::Named(pair.old)) == self.new.layout.size(&Type::Named(pair.new))
    }
}

impl<'a> TypeSide<'a> {
    pub fn new(abi: &'a Abi, evidence: &Evidence) -> Self {
        Self {
            layout: Layout::new(&abi.types, abi.target.as_ref()),
            hides_conventions: evidence.hides_conventions,
            source_names: OnceCell::new(),
        }
    }

    pub fn definition(&self, id: TypeId) -> &'a Definition {
        &self.layout.types[id]
    }

    /// As a baseline spells it.
    pub fn show(&self, ty: &Type) -> String {
        self.layout.types.show(ty)
    }

    pub fn has_type_named_like(&self, other: &Definition) -> bool {
        let names = self.source_names.get_or_init(|| {
            self.layout.types.ids().map(|id| source_name(self.definition(id))).collect()
        });
        names.contains(source_name(other))
    }
}

/// The name as the source has it: `node` for `struct node (list.c)`, which is how a baseline tells
/// two types of one name apart.
pub fn source_name(definition: &Definition) -> &str {
    let name = definition.bare_name();
    match name.rsplit_once(" (") {
        Some((without_file, _)) if name.ends_with(')') => without_file,
        _ => name,
    }
}
