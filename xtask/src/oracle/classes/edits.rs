//! The edits that are tried on a hierarchy. None takes a symbol away, which would stop the whole
//! program from starting.

use fastrand::Rng;

use super::model::{Class, Hierarchy, Member, Method};

/// Returns the name of the edit, unless the one that was drawn does not apply.
pub fn apply_any(rng: &mut Rng, hierarchy: &mut Hierarchy) -> Option<&'static str> {
    let name = hierarchy.number();
    let member = hierarchy.member(rng);
    let (derived, bases) = hierarchy.classes.split_last_mut()?;
    match rng.u8(..14) {
        0 | 1 => {
            let inherited: Vec<&Method> = bases.iter().flat_map(|base| &base.methods).collect();
            let method = rng.choice(inherited).filter(|method| method.is_virtual)?;
            if derived.methods.iter().any(|own| own.name == method.name) {
                return None;
            }
            derived.methods.insert(rng.usize(..=derived.methods.len()), method.clone());
            Some("a function is overridden")
        }
        2 => {
            let [first, second] = bases else { return None };
            std::mem::swap(first, second);
            Some("two bases swap")
        }
        3 => {
            rng.choice(bases)?.is_virtual_base = true;
            Some("a base becomes virtual")
        }
        4 => {
            let index = rng.usize(..=bases.len());
            hierarchy.classes.insert(index, Class { name, ..Class::default() });
            Some("an empty base is added")
        }
        5 => {
            if derived.members.is_empty() {
                return None;
            }
            bases.last_mut()?.members.push(derived.members.remove(0));
            Some("a member moves into a base")
        }
        _ => edit_one_class(rng.choice(&mut hierarchy.classes)?, name, member, rng),
    }
}

/// This is never combined with another edit, since a new function in its slot would be a rename.
pub fn devirtualize(rng: &mut Rng, hierarchy: &mut Hierarchy) -> Option<&'static str> {
    let class = rng.choice(&mut hierarchy.classes)?;
    rng.choice(&mut class.methods)?.is_virtual = false;
    Some("a function is no longer virtual")
}

fn edit_one_class(
    Class { members, methods, .. }: &mut Class,
    name: u32,
    member: Member,
    rng: &mut Rng,
) -> Option<&'static str> {
    match rng.u8(..9) {
        0 => {
            methods.insert(rng.usize(..=methods.len()), Method { name, is_virtual: true });
            Some("a virtual function is added")
        }
        1 => {
            methods.insert(rng.usize(..=methods.len()), Method { name, is_virtual: false });
            Some("a plain method is added")
        }
        2 | 3 => swap_neighbours(methods, rng).map(|()| "two functions swap"),
        4 | 5 => {
            members.insert(rng.usize(..=members.len()), member);
            Some("a member is added")
        }
        6 => swap_neighbours(members, rng).map(|()| "two members swap"),
        7 => {
            rng.choice(members).filter(|old| old.ty != member.ty)?.ty = member.ty;
            Some("a member gets another type")
        }
        _ => {
            rng.choice(members)?.name = name;
            Some("a member is renamed")
        }
    }
}

fn swap_neighbours<T>(items: &mut [T], rng: &mut Rng) -> Option<()> {
    let index = rng.choice(1..items.len())?;
    items.swap(index - 1, index);
    Some(())
}
