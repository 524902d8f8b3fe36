//! Random functions. Most of their types are small, and many are made of floats, since that is
//! where calling conventions have the most rules.

use fastrand::Rng;

use super::model::{Field, Function, Grouping, Record, Role, Type};
use super::scalars::{self, CHAR, DOUBLE, FLOAT, INT, LONG, Scalar};
use crate::oracle::setup::Setup;

pub struct Generator<'a> {
    pub setup: &'a Setup,
    pub rng: &'a mut Rng,
    pub scalars: Vec<Scalar>,
    last_number: u32,
}

impl<'a> Generator<'a> {
    pub fn new(setup: &'a Setup, rng: &'a mut Rng) -> Self {
        Self { setup, rng, scalars: scalars::available(setup), last_number: 0 }
    }

    /// For a name, a slot or a tag.
    pub fn number(&mut self) -> u32 {
        self.last_number += 1;
        self.last_number
    }

    pub fn one_in(&mut self, count: u8) -> bool {
        self.rng.u8(..count) == 0
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())]
    }

    pub fn function(&mut self) -> Function {
        let is_callback = self.one_in(8);
        let mut parameters = Vec::new();
        // These use up the registers.
        if self.one_in(3) {
            let scalars: &[Scalar] = self.pick(&[&[LONG][..], &[DOUBLE], &[LONG, FLOAT, DOUBLE]]);
            for _ in 0..self.rng.usize(3..=13) {
                let scalar = self.pick(scalars);
                parameters.push(self.field_of(scalar));
            }
        }
        for _ in 0..self.rng.usize(1..=3) {
            let mut parameter = self.value();
            parameter.is_pointer = !is_callback
                && !self.setup.may_realign_vectors()
                && parameter.record().is_some()
                && self.one_in(4);
            parameters.push(parameter);
        }
        let is_variadic = self.one_in(10);
        // `va_start` takes no parameter that would be promoted.
        if is_variadic || self.one_in(2) {
            let scalar = self.pick(&[INT, LONG, DOUBLE]);
            parameters.push(self.field_of(scalar));
        }
        let result = if self.one_in(3) { None } else { Some(self.value()) };
        Function { parameters, result, is_variadic, is_callback }
    }

    /// A parameter or a result.
    pub fn value(&mut self) -> Field {
        let ty = match self.rng.u8(..10) {
            0..3 => {
                let scalar = self.scalar();
                return self.field_of(scalar);
            }
            3 => self.complex_or_vector(),
            4 => {
                let members = vec![self.field_of(LONG), self.field_of(LONG)];
                Type::Record(Record { tag: self.number(), members, ..Record::default() })
            }
            _ => self.record(1),
        };
        Field::new(self.number(), ty)
    }

    pub fn scalar(&mut self) -> Scalar {
        if self.one_in(2) {
            return self.pick(&[CHAR, INT, LONG, FLOAT, FLOAT, DOUBLE, DOUBLE]);
        }
        self.scalars[self.rng.usize(..self.scalars.len())]
    }

    pub fn field_of(&mut self, scalar: Scalar) -> Field {
        let number = self.number();
        Field::new(number, Type::Scalar { slot: number, scalar })
    }

    pub fn several(&mut self, scalar: Scalar, count: u8, grouping: Grouping) -> Type {
        Type::Several { slots: (0..count).map(|_| self.number()).collect(), scalar, grouping }
    }

    fn complex_or_vector(&mut self) -> Type {
        if self.one_in(2) {
            let scalar = self.pick(&[FLOAT, DOUBLE]);
            return self.several(scalar, 2, Grouping::Complex);
        }
        // clang passes vectors by rules of its own on several machines.
        if self.setup.is_cxx {
            return self.record(0);
        }
        let (scalar, count) =
            self.pick(&[(INT, 2), (INT, 4), (FLOAT, 4), (DOUBLE, 2), (DOUBLE, 4)]);
        self.several(scalar, count, Grouping::Vector)
    }

    fn record(&mut self, depth: u8) -> Type {
        let mut record = Record { tag: self.number(), ..Record::default() };
        let only_scalar = if self.one_in(3) { Some(self.pick(&[FLOAT, DOUBLE])) } else { None };
        for _ in 0..self.pick(&[1, 1, 2, 2, 2, 3, 4, 5]) {
            let member = self.member(only_scalar, depth);
            record.members.push(member);
        }
        if self.one_in(8) {
            record.is_union = true;
            record.members[1..].iter_mut().for_each(|member| member.role = Role::Alternative);
        } else if self.one_in(6) {
            record.members.push(Field { role: Role::Reserved, ..self.field_of(INT) });
        }
        Type::Record(record)
    }

    fn member(&mut self, only_scalar: Option<Scalar>, depth: u8) -> Field {
        let scalar = only_scalar.unwrap_or_else(|| self.scalar());
        let ty = match self.rng.u8(..16) {
            0 | 1 => {
                let count = self.rng.u8(1..=3);
                self.several(scalar, count, Grouping::Array)
            }
            2 if depth > 0 => self.record(depth - 1),
            3 if depth > 0 && only_scalar.is_none() => self.complex_or_vector(),
            4 if only_scalar.is_none() => {
                let width = self.rng.u32(2..=20);
                Type::BitField { slot: self.number(), is_signed: self.rng.bool(), width }
            }
            _ => return self.field_of(scalar),
        };
        Field::new(self.number(), ty)
    }
}
