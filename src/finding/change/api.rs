//! Changes to what only the headers declare.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::ConstantValue;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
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
