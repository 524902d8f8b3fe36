//! Functions and callbacks: parameters, the return value, and the calling convention.

use std::cell::LazyCell;

use rustc_hash::FxHashMap;

use super::{BROKEN, EXTENDED, SOURCE_ONLY, base_named_like, relate, worse};
use crate::compare::types::context::{Context, TypeSide};
use crate::compare::types::queue::{Caller, Position, Site};
use crate::finding::Through;
use crate::finding::change::{Difference, DifferenceKind, Impact, TypedParameter, TypedPart};
use crate::model::{Class, Parameter, Signature, Type};
use crate::target::calling::{self, Passing, Usage};

pub fn compare_functions<'a>(
    context: &mut Context<'a>,
    site: Site<'a>,
    old: &'a Signature,
    new: &'a Signature,
    caller: Caller,
) -> Vec<Difference> {
    Signatures { old, new, site, caller, first_parameter: 0 }.compare(context)
}

/// Virtual functions. An override has another `this` than what it overrides, and the same slot.
pub fn compare_methods<'a>(
    context: &mut Context<'a>,
    site: Site<'a>,
    old: &'a Signature,
    new: &'a Signature,
) -> Vec<Difference> {
    Signatures { old, new, site, caller: Caller::Either, first_parameter: 1 }.compare(context)
}

struct Signatures<'a> {
    old: &'a Signature,
    new: &'a Signature,
    site: Site<'a>,
    caller: Caller,
    /// The index of the first parameter whose type is compared.
    first_parameter: usize,
}

impl<'a> Signatures<'a> {
    fn compare(&self, context: &mut Context<'a>) -> Vec<Difference> {
        let mut differences = Vec::new();
        if !self.old.unprototyped && !self.new.unprototyped {
            self.shared_parameters(context, &mut differences);
            self.extra_parameters(context, &mut differences);
        }
        differences.extend(self.return_value(context));
        differences.extend(self.convention(context));
        differences
    }

    /// The positions that both lists have.
    fn shared_parameters(&self, context: &mut Context<'a>, differences: &mut Vec<Difference>) {
        let names = LazyCell::new(|| ParameterNames::new(self.old, self.new));
        let pairs = self.old.parameters.iter().zip(&self.new.parameters);
        for (index, (old, new)) in pairs.enumerate().skip(self.first_parameter) {
            let number = index + 1;
            if old.name != new.name && names.show_a_shift(index, old, new) {
                let old = typed(&context.old, old);
                let new = typed(&context.new, new);
                let replaced = DifferenceKind::ParameterReplaced { number, old, new };
                differences.push(Difference::new(Impact::Break, replaced));
                continue;
            }
            let site = self.site.in_signature(Through::Parameter(old.name.as_deref()));
            let mismatch = match &new.ty {
                // The caller makes the copy, passes its address, and destroys it.
                Type::Pointer(pointer)
                    if self.caller == Caller::Program && travels_by_address(context, &old.ty) =>
                {
                    let pointee = relate(context, site, &old.ty, &pointer.to, Position::Pointee);
                    worse(SOURCE_ONLY, pointee)
                }
                _ => relate(context, site, &old.ty, &new.ty, Position::Argument(self.caller)),
            };
            if let Some(mismatch) = mismatch {
                let part =
                    TypedPart::Parameter { number, name: old.name.as_deref().map(str::to_owned) };
                differences.push(mismatch.of_part(context, part, &old.ty, &new.ty));
            }
        }
    }

    /// The parameters at the end of the longer list, and `...`.
    fn extra_parameters(&self, context: &Context, differences: &mut Vec<Difference>) {
        let Self { old, new, .. } = self;
        if old.parameters.len() == new.parameters.len() && old.variadic == new.variadic {
            return;
        }
        // An argument that the callee does not read can be harmless; one that the caller does not
        // pass never is.
        let forgives_extras = context.old.layout.target.convention().forgives_extra_arguments()
            && self.differ_only_at_the_end(context);
        let (impact_of_fewer, impact_of_more) = match self.caller {
            Caller::Program if forgives_extras => (Impact::Source, Impact::Break),
            Caller::Library if forgives_extras => (Impact::Break, Impact::Source),
            _ => (Impact::Break, Impact::Break),
        };
        for (index, parameter) in old.parameters.iter().enumerate().skip(new.parameters.len()) {
            let impact = if new.variadic { Impact::Break } else { impact_of_fewer };
            let parameter = typed(&context.old, parameter);
            let removed = DifferenceKind::ParameterRemoved { number: index + 1, parameter };
            differences.push(Difference::new(impact, removed));
        }
        for (index, parameter) in new.parameters.iter().enumerate().skip(old.parameters.len()) {
            let impact = if old.variadic { Impact::Break } else { impact_of_more };
            let parameter = typed(&context.new, parameter);
            let added = DifferenceKind::ParameterAdded { number: index + 1, parameter };
            differences.push(Difference::new(impact, added));
        }
        if new.variadic && !old.variadic {
            differences.push(Difference::new(Impact::Break, DifferenceKind::BecameVariadic));
        }
        if old.variadic && !new.variadic {
            differences.push(Difference::new(impact_of_fewer, DifferenceKind::NoLongerVariadic));
        }
    }

    /// Whether the extra parameters of the longer list are sure to be its last ones. A parameter
    /// put in front of one of its own kind looks the same, unless there are names to go by.
    fn differ_only_at_the_end(&self, context: &Context) -> bool {
        let old = &self.old.parameters;
        let new = &self.new.parameters;
        let Some(last_shared) = old.len().min(new.len()).checked_sub(1) else { return true };
        if old[last_shared].name.is_some() && old[last_shared].name == new[last_shared].name {
            return true;
        }
        let (side, longer) =
            if old.len() > new.len() { (&context.old, old) } else { (&context.new, new) };
        let last_type = &longer[last_shared].ty;
        !longer[last_shared + 1..].iter().any(|extra| are_of_one_kind(side, &extra.ty, last_type))
    }

    fn return_value(&self, context: &mut Context<'a>) -> Option<Difference> {
        let old = &self.old.returns;
        let new = &self.new.returns;
        let mismatch = match (old, new) {
            (Type::Void, Type::Void) => None,
            (Type::Void, _)
                if self.caller == Caller::Program && can_be_ignored(&context.new, new) =>
            {
                EXTENDED
            }
            (_, Type::Void)
                if self.caller == Caller::Library && can_be_ignored(&context.old, old) =>
            {
                SOURCE_ONLY
            }
            (Type::Void, _) | (_, Type::Void) => BROKEN,
            (Type::Pointer(old), Type::Pointer(new))
                if let Some(base) = self.narrowed_result(context, &old.to, &new.to) =>
            {
                let site = self.site.in_signature(Through::ReturnValue);
                // An override in a program has to narrow its result too.
                let narrowed = if self.caller == Caller::Program { EXTENDED } else { SOURCE_ONLY };
                worse(narrowed, relate(context, site, &old.to, base, Position::Pointee))
            }
            _ => {
                let site = self.site.in_signature(Through::ReturnValue);
                relate(context, site, old, new, Position::ReturnValue)
            }
        };
        Some(mismatch?.of_part(context, TypedPart::ReturnValue, old, new))
    }

    /// If the library's result now points to a derived class, the base with which that starts.
    fn narrowed_result(&self, context: &Context<'a>, old: &Type, new: &Type) -> Option<&'a Type> {
        let (Type::Named(old), Type::Named(new)) = (old, new) else { return None };
        if self.caller == Caller::Library {
            return None;
        }
        base_named_like(&context.new, *new, &context.old, *old)
    }

    fn convention(&self, context: &Context) -> Option<Difference> {
        let old = &self.old.convention;
        let new = &self.new.convention;
        let is_unknown = (old.is_none() && context.old.hides_conventions)
            || (new.is_none() && context.new.hides_conventions);
        if old == new || is_unknown {
            return None;
        }
        let changed = DifferenceKind::CallingConvention { old: old.clone(), new: new.clone() };
        Some(Difference::new(Impact::Break, changed))
    }
}

/// Between parameters of one type, only their names show that they changed places.
struct ParameterNames<'a> {
    old_indexes: FxHashMap<&'a str, usize>,
    new_indexes: FxHashMap<&'a str, usize>,
    have_same_length: bool,
}

impl<'a> ParameterNames<'a> {
    fn new(old: &'a Signature, new: &'a Signature) -> Self {
        Self {
            old_indexes: indexes_by_name(&old.parameters),
            new_indexes: indexes_by_name(&new.parameters),
            have_same_length: old.parameters.len() == new.parameters.len(),
        }
    }

    /// In lists of one length both names have to be elsewhere, since one alone may be a rename.
    fn show_a_shift(&self, index: usize, old: &Parameter, new: &Parameter) -> bool {
        let old_has_left = is_elsewhere(old, index, &self.new_indexes);
        let new_has_come = is_elsewhere(new, index, &self.old_indexes);
        if self.have_same_length {
            old_has_left && new_has_come
        } else {
            old_has_left || new_has_come
        }
    }
}

fn indexes_by_name(parameters: &[Parameter]) -> FxHashMap<&str, usize> {
    let mut indexes = FxHashMap::default();
    for (index, parameter) in parameters.iter().enumerate() {
        if let Some(name) = parameter.name.as_deref() {
            indexes.entry(name).or_insert(index);
        }
    }
    indexes
}

fn is_elsewhere(parameter: &Parameter, index: usize, other_side: &FxHashMap<&str, usize>) -> bool {
    let Some(name) = parameter.name.as_deref() else { return false };
    other_side.get(name).is_some_and(|&other_index| other_index != index)
}

fn travels_by_address(context: &Context, old: &Type) -> bool {
    // A standard class that is passed by value is closed only if it is not trivial.
    matches!(old, Type::Named(id) if context.old.definition(*id).is_closed)
        || calling::classify(&context.old.layout, old, Usage::Argument) == Ok(Passing::Address)
}

fn are_of_one_kind(side: &TypeSide, a: &Type, b: &Type) -> bool {
    let layout = &side.layout;
    layout.size(a) == layout.size(b)
        && layout.class(a).map(Class::is_integer) == layout.class(b).map(Class::is_integer)
}

/// Whether a caller that expects no result is unharmed by this one. One that is returned by
/// address takes a hidden parameter, and one on the x87 stack has to be popped.
fn can_be_ignored(side: &TypeSide, ty: &Type) -> bool {
    match calling::classify(&side.layout, ty, Usage::ReturnValue) {
        Ok(passing) => matches!(passing, Passing::Registers(_)),
        Err(_) => {
            matches!(ty, Type::Pointer(_)) || side.layout.class(ty).is_some_and(Class::is_integer)
        }
    }
}

fn typed(side: &TypeSide, parameter: &Parameter) -> TypedParameter {
    TypedParameter {
        name: parameter.name.as_deref().map(str::to_owned),
        ty: side.show(&parameter.ty),
    }
}
