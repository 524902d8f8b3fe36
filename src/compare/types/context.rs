//! What every part of the walk over the types works with.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::queue::{Queue, Site, TypePair};
use crate::limits;
use crate::model::{Abi, Body, CallFlags, Definition, Evidence, InputKind, Omission, Signature};
use crate::model::{Type, TypeId, VectorRegisters};
use crate::target::layout::Layout;

pub struct Context<'a> {
    pub old: TypeSide<'a>,
    pub new: TypeSide<'a>,
    pub queue: Queue<'a>,
    /// The types of OLD that programs use where NEW has a mere integer or a `void *`.
    pub erased: Vec<(TypeId, Site<'a>)>,
    /// How many calls of `value::relate` are under way.
    pub depth: usize,
    /// Whether the outermost of those has led too deep.
    pub is_too_deep: bool,
}

/// The types of one library.
pub struct TypeSide<'a> {
    pub abi: &'a Abi,
    pub layout: Layout<'a>,
    /// Where a signature states no calling convention, it may have any.
    pub hides_conventions: bool,
    /// `None` for a baseline, which does not say.
    pub is_built_by_gcc: Option<bool>,
    /// Only the types that a baseline would list, by their names in the source.
    reached: OnceCell<FxHashMap<&'a str, TypeId>>,
}

impl<'a> Context<'a> {
    pub fn new(mut old: TypeSide<'a>, mut new: TypeSide<'a>) -> Self {
        // Another float ABI is one finding about the library, and none for each function.
        if old.abi.loader.is_some() {
            new.layout.float_abi = old.layout.float_abi;
        } else {
            old.layout.float_abi = new.layout.float_abi;
        }
        Self { old, new, queue: Queue::default(), erased: Vec::new(), depth: 0, is_too_deep: false }
    }

    /// The flags of two signatures, with what one side does not know taken from the other.
    pub fn call_flags(&self, old: &Signature, new: &Signature) -> (CallFlags, CallFlags) {
        let (mut old, mut new) = (old.flags, new.flags);
        if self.old.abi.is_format_1 {
            old = new;
        } else if self.new.abi.is_format_1 {
            new = old;
        } else if old.vector_registers == VectorRegisters::Unrecorded {
            old.vector_registers = new.vector_registers;
        } else if new.vector_registers == VectorRegisters::Unrecorded {
            new.vector_registers = old.vector_registers;
        }
        (old, new)
    }

    /// Whether the lower of two alignments may only be so for want of an attribute.
    pub fn is_alignment_unknown(&self, old: u64, new: u64) -> bool {
        let lower_side = if old < new { &self.old } else { &self.new };
        lower_side.lacks_dwarf_5_attributes()
    }

    pub fn has_same_size(&self, pair: &TypePair) -> bool {
        self.old.layout.size(&Type::Named(pair.old)) == self.new.layout.size(&Type::Named(pair.new))
    }
}

impl<'a> TypeSide<'a> {
    pub fn new(abi: &'a Abi, evidence: &Evidence) -> Self {
        Self {
            abi,
            layout: Layout::of(abi),
            hides_conventions: evidence.hides_conventions,
            is_built_by_gcc: match evidence.input {
                InputKind::Baseline => None,
                _ => Some(evidence.is_built_by_gcc),
            },
            reached: OnceCell::new(),
        }
    }

    pub fn definition(&self, id: TypeId) -> &'a Definition {
        &self.layout.types[id]
    }

    /// As a baseline spells it.
    pub fn show(&self, ty: &Type) -> String {
        self.layout.types.show(ty)
    }

    /// Whether it may be aligned more, and trivial for calls more often, than it says.
    pub fn lacks_dwarf_5_attributes(&self) -> bool {
        self.abi.omits.contains(&Omission::Dwarf5Attributes)
    }

    pub fn has_type_named_like(&self, other: &Definition) -> bool {
        self.type_named(other.source_name()).is_some()
    }

    /// The type of this name that the interface reaches.
    pub fn type_named(&self, name: &str) -> Option<TypeId> {
        let by_name = self.reached.get_or_init(|| {
            let ids = self.abi.reached_types().into_iter();
            ids.map(|id| (self.definition(id).source_name(), id)).collect()
        });
        by_name.get(name).copied()
    }

    /// The base or member of this name with which a record starts, at any depth. A pointer to the
    /// record is a pointer to that too.
    pub fn leading_part(&self, record: TypeId, name: &str) -> Option<&'a Type> {
        let mut pending = vec![record];
        // The bound ends a circle, which only a damaged input has.
        for _ in 0..limits::TYPE_DEPTH {
            let Body::Record(record) = &self.definition(pending.pop()?).body else { continue };
            let bases = record.bases.iter().filter(|base| base.offset == Some(0));
            let members = record.members.iter().take_while(|member| member.bit_offset == 0);
            for ty in bases.map(|base| &base.ty).chain(members.map(|member| &member.ty)) {
                let Type::Named(id) = ty else { continue };
                if self.definition(*id).source_name() == name {
                    return Some(ty);
                }
                pending.push(*id);
            }
        }
        None
    }
}
