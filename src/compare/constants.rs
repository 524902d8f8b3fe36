//! Constants, which programs have compiled in by value. Whether one is a macro, a variable or an
//! enumerator makes no difference to them.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::finding::change::ApiChange;
use crate::finding::{Finding, Rule, Subject};
use crate::heuristics::bounds::{Family, family_name, is_raised_bound};
use crate::model::{Abi, Body, Constant, ConstantValue, Definition};

/// The constants of one library, and the enumerators of the enums in its headers.
pub struct Constants(FxHashMap<String, Constant>);

impl Constants {
    pub fn of(abi: &Abi) -> Self {
        let mut all = Vec::new();
        for id in abi.types.ids().filter(|&id| abi.types[id].in_headers) {
            all.extend(enumerators_of(&abi.types[id]));
        }
        all.extend(abi.api.iter().flat_map(|api| api.constants.iter().cloned()));
        Self(all.into_iter().map(|constant| (constant.name.clone(), constant)).collect())
    }

    pub fn contains(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// What has become of the constants of OLD here.
    pub fn compare_all(&self, old: &[Constant]) -> Vec<Finding> {
        let mut families: FxHashMap<String, FxHashSet<i128>> = FxHashMap::default();
        for constant in old {
            let values = families.entry(family_name(&constant.name)).or_default();
            if let ConstantValue::Integer(value) = constant.value {
                values.insert(value);
            }
        }
        let mut findings = Vec::new();
        for constant in old {
            let family = Family::Macros(&families[&family_name(&constant.name)]);
            findings.extend(self.compare(constant, &family));
        }
        findings
    }

    /// What has become of a constant of OLD here. `None` if it has the same value.
    pub fn compare(&self, old: &Constant, family: &Family) -> Option<Finding> {
        let Some(new) = self.0.get(&old.name) else {
            let change = ApiChange::ConstantRemoved { value: old.value.clone() };
            return Some(finding(Rule::ConstantRemoved, old, change));
        };
        let rule = match (&old.value, &new.value) {
            (old, new) if are_equal(old, new) => return None,
            (ConstantValue::Text(_), _) | (_, ConstantValue::Text(_)) => Rule::StringChanged,
            (&ConstantValue::Integer(from), &ConstantValue::Integer(to))
                if is_raised_bound(&old.name, from, to, family) =>
            {
                Rule::LimitRaised
            }
            _ => Rule::ConstantChanged,
        };
        let change = ApiChange::ConstantChanged { old: old.value.clone(), new: new.value.clone() };
        Some(finding(rule, new, change))
    }
}

pub fn added(new: &Constant) -> Finding {
    finding(Rule::ConstantAdded, new, ApiChange::ConstantAdded { value: new.value.clone() })
}

/// The enumerators of an enum, named as from the scope that the enum is in.
pub fn enumerators_of(definition: &Definition) -> Vec<Constant> {
    let Body::Enum(body) = definition.public_body() else { return Vec::new() };
    let mut constants = Vec::new();
    for enumerator in &body.enumerators {
        let name = enumerator_name(definition, &enumerator.name);
        let value = ConstantValue::Integer(enumerator.value);
        constants.push(Constant { name, value, location: definition.location.clone() });
    }
    constants
}

/// With the scopes that a program has to write before it.
pub fn enumerator_name(definition: &Definition, enumerator: &str) -> String {
    if matches!(&definition.body, Body::Enum(body) if body.is_scoped) {
        return format!("{}::{enumerator}", definition.bare_name());
    }
    match definition.bare_name().rsplit_once("::") {
        Some((scope, _)) => format!("{scope}::{enumerator}"),
        None => enumerator.to_owned(),
    }
}

/// `1 << 31` and `1u << 31` are the same bits, and `2` is `2.0`.
fn are_equal(old: &ConstantValue, new: &ConstantValue) -> bool {
    use ConstantValue::{Float, Integer};
    match (old, new) {
        (&Integer(old), &Integer(new)) if old.min(new) < 0 => {
            let distance = old.abs_diff(new);
            old == new || (old.max(new) > 0 && (distance == 1 << 32 || distance == 1 << 64))
        }
        (&Integer(integer), &Float(float)) | (&Float(float), &Integer(integer)) => {
            integer as f64 == float
        }
        _ => old == new,
    }
}

fn finding(rule: Rule, constant: &Constant, change: ApiChange) -> Finding {
    let subject = Subject::Constant { name: constant.name.clone() };
    Finding { location: constant.location.clone(), ..Finding::new(rule, subject, change) }
}

#[cfg(test)]
mod tests {
    use super::ConstantValue::{Float, Integer};
    use super::are_equal;

    #[test]
    fn only_the_same_bits_or_the_same_number_are_equal() {
        for (old, new, expected) in [
            (Integer(-1), Integer(0xffff_ffff), true),
            (Integer(-1), Integer(u64::MAX.into()), true),
            (Integer(-1), Integer(-1), true),
            (Integer(-1), Integer(1), false),
            (Integer(-1), Integer(-2), false),
            (Integer(0), Integer(1 << 32), false),
            (Integer(1), Integer((1 << 32) + 1), false),
            (Integer(-1 << 32), Integer(0), false),
            (Integer(2), Float(2.0), true),
            (Integer(2), Float(2.5), false),
        ] {
            assert_eq!(are_equal(&old, &new), expected, "{old:?} and {new:?}");
            assert_eq!(are_equal(&new, &old), expected, "{new:?} and {old:?}");
        }
    }
}
