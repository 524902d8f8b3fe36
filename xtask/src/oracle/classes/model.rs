//! What a generated hierarchy is made of. Members and methods have numbers, which are their values.

use fastrand::Rng;

#[derive(Clone, Default)]
pub struct Hierarchy {
    /// The last one derives from all others.
    pub classes: Vec<Class>,
    last_number: u32,
}

#[derive(Clone, Default)]
pub struct Class {
    pub name: u32,
    pub is_virtual_base: bool,
    pub members: Vec<Member>,
    pub methods: Vec<Method>,
}

#[derive(Clone)]
pub struct Member {
    pub name: u32,
    pub value: u32,
    pub ty: &'static str,
}

#[derive(Clone)]
pub struct Method {
    pub name: u32,
    pub is_virtual: bool,
}

const MEMBER_TYPES: [&str; 5] = ["char", "short", "int", "long long", "double"];

impl Hierarchy {
    pub fn random(rng: &mut Rng) -> Self {
        let mut hierarchy = Self::default();
        for _ in 0..rng.usize(1..=3) {
            let mut class = Class { name: hierarchy.number(), ..Class::default() };
            for _ in 0..rng.usize(..=3) {
                class.members.push(hierarchy.member(rng));
            }
            for _ in 0..rng.usize(1..=3) {
                class.methods.push(Method { name: hierarchy.number(), is_virtual: true });
            }
            hierarchy.classes.push(class);
        }
        hierarchy
    }

    pub fn number(&mut self) -> u32 {
        self.last_number += 1;
        self.last_number
    }

    pub fn member(&mut self, rng: &mut Rng) -> Member {
        let name = self.number();
        Member { name, value: name, ty: MEMBER_TYPES[rng.usize(..MEMBER_TYPES.len())] }
    }

    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.classes.iter().flat_map(|class| &class.members)
    }

    pub fn methods(&self) -> impl Iterator<Item = &Method> {
        self.classes.iter().flat_map(|class| &class.methods)
    }

    /// Of its members and methods.
    pub fn names(&self) -> Vec<u32> {
        let methods = self.methods().map(|method| method.name);
        self.members().map(|member| member.value).chain(methods).collect()
    }

    pub fn without(&self, name: u32) -> Self {
        let mut smaller = self.clone();
        for class in &mut smaller.classes {
            class.members.retain(|member| member.value != name);
            class.methods.retain(|method| method.name != name);
        }
        smaller
    }
}
