//! How the source writes a type, which no comparison minds and no baseline stores. Suppression
//! files speak in these terms, so it is read only if there are any.

use std::sync::Arc;

/// What stands between a declaration and the `Type` that it resolves to.
#[derive(Debug, Clone, Default)]
pub struct Written(Option<Arc<Layers>>);

#[derive(Debug)]
struct Layers {
    is_const: bool,
    typedefs: Vec<Typedef>,
}

#[derive(Debug, Clone)]
pub struct Typedef {
    /// With its scopes.
    pub name: String,
    /// The path of its file, from the folder of the build and from the root.
    pub paths: Vec<Arc<str>>,
}

/// What the source says of a named type beyond its `Definition`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct WrittenDefinition {
    /// It has the keyword `class`.
    pub is_class: bool,
    /// The path of its file, from the folder of the build and from the root.
    pub paths: Vec<Arc<str>>,
}

impl Written {
    /// The outermost typedef comes first, and the `const` stands before it.
    pub fn new(is_const: bool, typedefs: Vec<Typedef>) -> Self {
        if !is_const && typedefs.is_empty() {
            return Self(None);
        }
        Self(Some(Arc::new(Layers { is_const, typedefs })))
    }

    pub fn is_const(&self) -> bool {
        self.0.as_ref().is_some_and(|layers| layers.is_const)
    }

    pub fn typedefs(&self) -> &[Typedef] {
        self.0.as_ref().map_or(&[], |layers| &layers.typedefs)
    }
}

/// Two types are the same however they are written.
impl PartialEq for Written {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
