//! Changes to what only the headers declare.

use schemars::JsonSchema;
use serde::Serialize;

use crate::model::ConstantValue;

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum ApiChange {
    ConstantAdded {
        value: ConstantValue,
    },
    ConstantRemoved {
        value: ConstantValue,
    },
    ConstantChanged {
        old: ConstantValue,
        new: ConstantValue,
    },
    /// A type or a callback.
    DeclarationAdded,
    DeclarationRemoved,
}
