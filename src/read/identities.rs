//! What makes two descriptions the same named type, for every source of types.

use memchr::memmem;
use rustc_hash::FxHashMap;

use crate::heuristics::source_files::is_source_file;
use crate::model::raw::{Discriminator, RawTypes, TypeFacts};
use crate::model::{Body, Definition, TypeId, is_in_standard_namespace};

/// The types that have been met, by their name with its keyword, and their discriminator.
#[derive(Default)]
pub struct Identities(FxHashMap<(String, Discriminator), TypeId>);

impl Identities {
    /// Also returns whether the type is met for the first time. It is then added to `raw`, opaque.
    pub fn identify(
        &mut self,
        raw: &mut RawTypes,
        name: String,
        discriminator: Discriminator,
    ) -> (TypeId, bool) {
        let identity = (name, discriminator);
        if let Some(&known) = self.0.get(&identity) {
            return (known, false);
        }
        let facts = TypeFacts { discriminator: identity.1.clone(), ..TypeFacts::default() };
        let id = raw.push(Definition::opaque(identity.0.clone()), facts);
        self.0.insert(identity, id);
        (id, true)
    }

    /// Gives its body to a type that its name and size identify.
    pub fn define(&mut self, raw: &mut RawTypes, name: String, size: u64, body: Body) -> TypeId {
        let discriminator = Discriminator { size: Some(size), ..Discriminator::default() };
        let (id, _) = self.identify(raw, name, discriminator);
        raw.types[id].body = body;
        id
    }
}

/// Whether the name of a type that is not anonymous identifies it in the whole library. A C header
/// is also read as C++, so only a scope or arguments prove a C++ name. `written` is the compiler's
/// spelling, without the scopes.
pub fn is_identified_by_name(name: &str, written: &[u8], file: Option<&str>) -> bool {
    if !name.contains([':', '<']) || file.is_some_and(is_source_file) {
        return false;
    }
    // Names leave out an argument such as `std::less<int>`, which for a library's own template
    // need not be the default.
    is_in_standard_namespace(name) || memmem::find(written, b", std::").is_none()
}
