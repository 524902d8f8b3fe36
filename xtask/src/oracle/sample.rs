//! One interface before and after its edits.

use fastrand::Rng;

use super::setup::Setup;
use super::{calls, classes};

#[derive(Clone)]
pub struct Sample {
    versions: Versions,
    /// What was done, in a few words each.
    pub edits: Vec<&'static str>,
}

/// The old one and the new one.
#[derive(Clone)]
enum Versions {
    Function(Box<calls::Function>, Box<calls::Function>),
    Hierarchy(classes::Hierarchy, classes::Hierarchy),
}

/// The code for one interface, or for many. Every name in it starts with the interface's prefix,
/// and the program's entry is `PREFIX_run`.
#[derive(Default)]
pub struct Sources {
    pub old_header: String,
    pub new_header: String,
    pub old_library: String,
    pub new_library: String,
    pub program: String,
}

impl Sample {
    pub fn random(setup: &Setup, rng: &mut Rng) -> Self {
        let count = if rng.u8(..4) == 0 { 2 } else { 1 };
        let mut edits = Vec::new();
        let versions = if setup.is_cxx && rng.bool() {
            let (old, new) = classes::random_pair(rng, count, &mut edits);
            Versions::Hierarchy(old, new)
        } else {
            let (old, new) = calls::random_pair(setup, rng, count, &mut edits);
            Versions::Function(old.into(), new.into())
        };
        Self { versions, edits }
    }

    pub fn write(&self, prefix: &str, out: &mut Sources) {
        match &self.versions {
            Versions::Function(old, new) => calls::write(prefix, old, new, out),
            Versions::Hierarchy(old, new) => classes::write(prefix, old, new, out),
        }
    }

    /// Copies that each lack one part on both sides.
    pub fn smaller(&self) -> Vec<Self> {
        let mut all = Vec::new();
        match &self.versions {
            Versions::Function(old, new) => {
                for name in old.names() {
                    if let (Some(old), Some(new)) = (old.without(name), new.without(name)) {
                        all.push(Versions::Function(old.into(), new.into()));
                    }
                }
            }
            Versions::Hierarchy(old, new) => {
                for name in old.names() {
                    all.push(Versions::Hierarchy(old.without(name), new.without(name)));
                }
            }
        }
        all.into_iter().map(|versions| Self { versions, edits: self.edits.clone() }).collect()
    }
}
