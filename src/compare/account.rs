//! What became of each type that the interface reaches: compared, private for a reason, or not
//! seen.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::finding::Gap;
use crate::model::{Abi, Body, Definition, Privacy, Symbol, Type, TypeId, VectorRegisters};
use crate::names::mangling::is_generated;

/// Types and exports by their names.
#[derive(Default)]
pub struct Account {
    /// The structs, unions and enums whose insides count.
    pub compared: BTreeSet<String>,
    /// Private types that both sides describe, and differently.
    pub changed_in_private: BTreeSet<String>,
    private: BTreeMap<Privacy, BTreeSet<String>>,
    standard: BTreeSet<String>,
    undescribed: BTreeSet<String>,
    /// The exports, and the members as `type.member`, that have a `?` in their type.
    unfollowed: BTreeSet<String>,
    untyped_exports: Vec<String>,
    /// The exports in each language that symgate does not follow.
    other_languages: BTreeMap<String, Vec<String>>,
    with_wide_vectors: Vec<String>,
    pub typed_exports: usize,
}

impl Account {
    /// What a comparison with this library as OLD would cover.
    pub fn of_library(abi: &Abi) -> Self {
        let mut account = Self::default();
        for symbol in abi.interface() {
            account.add_export(symbol, symbol);
        }
        account.add_types(abi, abi, &abi.types.ids().collect());
        account
    }

    pub(super) fn add_export(&mut self, old: &Symbol, new: &Symbol) {
        if is_generated(&old.name) {
            return;
        }
        match (&old.ty, &new.ty) {
            (Some(_), Some(_))
                if let Some(language) = old.language.as_ref().or(new.language.as_ref()) =>
            {
                self.other_languages.entry(language.to_string()).or_default().push(old.spelled());
            }
            (Some(ty), Some(_)) if has_unknown_part(ty) => {
                self.unfollowed.insert(old.spelled());
            }
            (Some(old_type), Some(new_type)) => {
                self.typed_exports += 1;
                if has_unrecorded_flags(old_type) || has_unrecorded_flags(new_type) {
                    self.with_wide_vectors.push(old.spelled());
                }
            }
            // These are accounted for as what they are.
            _ if old.internal.is_some() || new.is_toolchain_artifact() => {}
            _ => self.untyped_exports.push(old.spelled()),
        }
    }

    /// `paired` are the types of OLD that were compared with one of NEW.
    pub(super) fn add_types(&mut self, old: &Abi, new: &Abi, paired: &FxHashSet<TypeId>) {
        let new_by_name: FxHashMap<&str, &Definition> =
            new.types.definitions().map(|definition| (&*definition.name, definition)).collect();
        for id in old.reached_types() {
            let definition = &old.types[id];
            let namesake = new_by_name.get(&*definition.name).copied();
            let name = definition.bare_name().to_owned();
            if let Some(privacy) = privacy_of(definition, namesake) {
                if namesake.is_some_and(|namesake| differ(definition, old, namesake, new)) {
                    self.changed_in_private.insert(name.clone());
                }
                self.private.entry(privacy).or_default().insert(name);
            } else if definition.is_closed {
                self.standard.insert(name);
            } else if definition.is_undescribed()
                || namesake.is_some_and(Definition::is_undescribed)
            {
                self.undescribed.insert(name);
            } else if paired.contains(&id) && definition.keyword().is_some() {
                self.add_unfollowed_members(definition);
                self.compared.insert(name);
            }
        }
    }

    /// Types that count and that NEW does not describe, with their keywords.
    pub(super) fn add_missing(&mut self, names: &[String]) {
        let without_keywords = names.iter().filter_map(|name| name.split_once(' '));
        self.undescribed.extend(without_keywords.map(|(_, name)| name.to_owned()));
    }

    fn add_unfollowed_members(&mut self, definition: &Definition) {
        let Body::Record(record) = &definition.body else { return };
        let members = record.members.iter().map(|member| (&member.name, Some(&member.ty)));
        let virtuals = record.virtuals.iter().map(|method| (&method.name, method.ty.as_ref()));
        for (name, ty) in members.chain(virtuals) {
            if ty.is_some_and(has_unknown_part) {
                self.unfollowed.insert(format!("{}.{name}", definition.bare_name()));
            }
        }
    }

    /// All that was not compared.
    pub fn into_gaps(self) -> Vec<Gap> {
        let mut gaps = Vec::new();
        for (reason, types) in self.private {
            gaps.push(Gap::PrivateTypes { reason, types: Vec::from_iter(types) });
        }
        if !self.standard.is_empty() {
            gaps.push(Gap::StandardTypes { types: Vec::from_iter(self.standard) });
        }
        if !self.untyped_exports.is_empty() {
            gaps.push(Gap::UntypedExports { exports: self.untyped_exports });
        }
        for (language, exports) in self.other_languages {
            gaps.push(Gap::OtherLanguage { language, exports });
        }
        if !self.with_wide_vectors.is_empty() {
            gaps.push(Gap::WideVectors { exports: self.with_wide_vectors });
        }
        if !self.undescribed.is_empty() {
            gaps.push(Gap::UndescribedTypes { types: Vec::from_iter(self.undescribed) });
        }
        if !self.unfollowed.is_empty() {
            gaps.push(Gap::UnfollowedTypes { places: Vec::from_iter(self.unfollowed) });
        }
        gaps
    }
}

/// A baseline does not say why a type is private, and one of format 1 not even whether. The build
/// does.
fn privacy_of(old: &Definition, new: Option<&Definition>) -> Option<Privacy> {
    if old.is_libc_storage() || new.is_some_and(Definition::is_libc_storage) {
        return Some(Privacy::Libc);
    }
    if old.privacy == Some(Privacy::Baseline) || old.is_undescribed() {
        return new.and_then(|new| new.privacy).or(old.privacy);
    }
    old.privacy
}

/// Only in themselves: the types of their members go by their names.
fn differ(old: &Definition, old_abi: &Abi, new: &Definition, new_abi: &Abi) -> bool {
    match (&old.body, &new.body) {
        (Body::Record(old), Body::Record(new)) if old.is_libc_storage || new.is_libc_storage => {
            old.size != new.size
        }
        (Body::Record(old), Body::Record(new)) => {
            old.size != new.size
                || old.members.len() != new.members.len()
                || old.members.iter().zip(&new.members).any(|(old, new)| {
                    (&old.name, old.bit_offset, old.width) != (&new.name, new.bit_offset, new.width)
                        || old_abi.types.show(&old.ty) != new_abi.types.show(&new.ty)
                })
        }
        (Body::Enum(old), Body::Enum(new)) => old.enumerators != new.enumerators,
        _ => false,
    }
}

fn has_unrecorded_flags(ty: &Type) -> bool {
    let Type::Function(signature) = ty else { return false };
    signature.flags.vector_registers == VectorRegisters::Unrecorded
}

fn has_unknown_part(ty: &Type) -> bool {
    match ty {
        Type::Unknown => true,
        Type::Void | Type::Scalar(_) | Type::Named(_) => false,
        Type::Pointer(pointer) => has_unknown_part(&pointer.to),
        Type::Array(array) => has_unknown_part(&array.element),
        Type::Function(signature) => signature.values().any(has_unknown_part),
        Type::MemberPointer(parts) => has_unknown_part(&parts.0) || has_unknown_part(&parts.1),
    }
}
