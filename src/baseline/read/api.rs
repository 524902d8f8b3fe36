//! The entries under `constants:` and `callbacks:`.

use super::BadEntry;
use super::types::parse_type;
use crate::baseline::shapes::{Entries, Literal};
use crate::baseline::type_syntax::TypeNames;
use crate::model::{Api, Callback, Constant};

pub(super) fn read(
    constants: Entries<Literal>,
    callbacks: Entries<String>,
    type_names: &TypeNames,
) -> Result<Api, BadEntry> {
    let mut api = Api::default();
    for (name, Literal(value)) in constants.0 {
        api.constants.push(Constant { name, value, location: None });
    }
    for (name, text) in callbacks.0 {
        let ty = parse_type(&text, type_names).map_err(|cause| BadEntry::new(&name, cause))?;
        api.callbacks.push(Callback { name, ty, location: None });
    }
    api.constants.sort_by(|a, b| a.name.cmp(&b.name));
    api.callbacks.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(api)
}
