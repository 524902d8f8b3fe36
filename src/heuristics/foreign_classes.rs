//! The classes of another library whose insides are that library's matter, such as `QDataStream`.
//!
//! Assumes: a class with constructors or a destructor of its own keeps its members to itself, and
//! the library that defines it may rearrange them within its size.
//!
//! Can be wrong: where inline code of the other library reads a member that moved. That library's
//! own gate fails on it, and here it only warns.
//!
//! Overridden by: naming the other library's header in `api`, or `--deny source-changed`.

use rustc_hash::FxHashSet;

use crate::model::{Abi, Body, Definition};

pub struct ForeignClasses<'a> {
    /// `None` unless the headers were compiled.
    own_names: Option<FxHashSet<&'a str>>,
}

impl<'a> ForeignClasses<'a> {
    pub fn of(abi: &'a Abi) -> Self {
        let own = abi.types.definitions().filter(|definition| definition.in_headers);
        let own_names = own.map(Definition::bare_name).collect();
        Self { own_names: if abi.api.is_some() { Some(own_names) } else { None } }
    }

    pub fn contains(&self, definition: &Definition) -> bool {
        let Some(own_names) = &self.own_names else { return false };
        let name = definition.bare_name();
        let mut scopes = name.match_indices("::").map(|(end, _)| &name[..end]);
        matches!(&definition.body, Body::Record(record) if record.by_reference)
            && !definition.in_headers
            // An instance of a template or a nested class may well be the library's own.
            && !name.contains(['<', '.'])
            && !scopes.any(|scope| own_names.contains(scope))
    }
}
