//! What a generated function is made of. Each scalar in it is a *slot*, whose number stays through
//! all edits, and decides which value is sent in it.

use super::scalars::Scalar;

#[derive(Clone)]
pub struct Function {
    pub parameters: Vec<Field>,
    pub result: Option<Field>,
    /// If so, an `int` and a `double` follow the parameters.
    pub is_variadic: bool,
    /// The program implements it, and the library calls it.
    pub is_callback: bool,
}

/// A parameter, a result or a member.
#[derive(Clone)]
pub struct Field {
    /// It is called `m` and this.
    pub name: u32,
    pub ty: Type,
    pub role: Role,
    /// A parameter that points to an object, which the function reads and then overwrites.
    pub is_pointer: bool,
    pub is_anonymous: bool,
    /// What stands before a member's type, such as `_Atomic`.
    pub prefix: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Used,
    /// It is called `reserved`, set to zero, and never read.
    Reserved,
    /// It is new in reserved space, so that zero is what old programs have in it.
    FromReserved,
    /// It is new, and the library reads it if it has made its struct grow.
    Added,
    /// Another view of a union's first member, which nobody uses.
    Alternative,
}

#[derive(Clone)]
pub enum Type {
    Scalar { slot: u32, scalar: Scalar },
    BitField { slot: u32, is_signed: bool, width: u32 },
    Several { slots: Vec<u32>, scalar: Scalar, grouping: Grouping },
    Record(Record),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Grouping {
    Array,
    Complex,
    Vector,
}

#[derive(Clone, Default)]
pub struct Record {
    pub tag: u32,
    pub is_union: bool,
    pub members: Vec<Field>,
    pub attribute: &'static str,
    pub has_destructor: bool,
    pub has_empty_base: bool,
    /// The members are those of a base class.
    pub inherits_members: bool,
}

impl Field {
    pub fn new(name: u32, ty: Type) -> Self {
        Self { name, ty, role: Role::Used, is_pointer: false, is_anonymous: false, prefix: "" }
    }

    pub fn record(&mut self) -> Option<&mut Record> {
        match &mut self.ty {
            Type::Record(record) => Some(record),
            _ => None,
        }
    }

    fn add_names(&self, names: &mut Vec<u32>) {
        names.push(self.name);
        if let Type::Record(record) = &self.ty {
            record.members.iter().for_each(|member| member.add_names(names));
        }
    }

    /// Returns whether it is still valid.
    fn remove(&mut self, name: u32) -> bool {
        let Some(record) = self.record() else { return true };
        record.members.retain(|member| member.name != name);
        record.members.first().is_some_and(|first| first.role != Role::Alternative)
            && record.members.iter_mut().all(|member| member.remove(name))
    }
}

impl Function {
    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.parameters.iter().chain(&self.result)
    }

    /// Of its fields at any depth.
    pub fn names(&self) -> Vec<u32> {
        let mut names = Vec::new();
        self.fields().for_each(|field| field.add_names(&mut names));
        names
    }

    /// `None` if C would not allow what is left.
    pub fn without(&self, name: u32) -> Option<Self> {
        let mut smaller = self.clone();
        smaller.parameters.retain(|parameter| parameter.name != name);
        smaller.result.take_if(|result| result.name == name);
        let mut fields = smaller.parameters.iter_mut().chain(&mut smaller.result);
        let is_valid = fields.all(|field| field.remove(name))
            && !(smaller.is_variadic && smaller.parameters.is_empty());
        if is_valid { Some(smaller) } else { None }
    }
}
