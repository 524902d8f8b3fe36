//! Parameters that change their order, or go from the middle of the list, while each of the rest
//! keeps its place. Most machines allow that between an integer and a float.

use rustc_hash::FxHashMap;

use super::places::Calls;
use crate::compare::types::context::Context;
use crate::target::calling;

impl Calls<'_> {
    /// For each parameter of NEW, the index of the one of its name in OLD. `None` unless some index
    /// changed, and each parameter arrives where it did.
    pub fn harmless_reordering(&self, context: &Context) -> Option<Vec<usize>> {
        let (old, new) = (&self.old.parameters, &self.new.parameters);
        if self.old.variadic
            || self.new.variadic
            || old.iter().zip(new).all(|(a, b)| a.name == b.name)
        {
            return None;
        }
        let mut unpaired = FxHashMap::default();
        for (index, parameter) in old.iter().enumerate() {
            unpaired.insert(parameter.name.as_deref()?, index);
        }
        let mut old_indexes = Vec::new();
        for parameter in new {
            old_indexes.push(unpaired.remove(parameter.name.as_deref()?)?);
        }

        let (old_layout, new_layout) = (&context.old.layout, &context.new.layout);
        let old_call = calling::place(old_layout, self.old, self.flags.0).ok()?;
        let new_call = calling::place(new_layout, self.new, self.flags.1).ok()?;
        for (new_index, &old_index) in old_indexes.iter().enumerate() {
            if old_call.arguments[old_index] != new_call.arguments[new_index]
                || calling::is_in_doubt(old_layout, &old[old_index].ty)
                || calling::is_in_doubt(new_layout, &new[new_index].ty)
            {
                return None;
            }
        }
        if old_call.result == new_call.result { Some(old_indexes) } else { None }
    }
}
