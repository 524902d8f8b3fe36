//! Functions and callbacks: parameters, the return value, and the calling convention.

use std::cell::{LazyCell, OnceCell};

use rustc_hash::FxHashMap;

use super::extension::{self, Transfer};
use super::places::Calls;
use super::{BROKEN, EXTENDED, Mismatch, SOURCE_ONLY, base_named_like, relate, worse};
use crate::compare::types::context::{Context, TypeSide};
use crate::compare::types::queue::{Position, Site};
use crate::finding::Through;
use crate::finding::change::{
    Difference, DifferenceKind, Impact, TypedParameter, TypedPart, Unlike,
};
use crate::model::{CallFlags, Caller, Class, Convention, Parameter, Signature, Type};
use crate::target::calling::{self, Usage};

pub fn compare_functions<'a>(
    context: &mut Context<'a>,
    site: Site<'a>,
    old: &'a Signature,
    new: &'a Signature,
    caller: Caller,
) -> Vec<Difference> {
    Signatures::new(context, site, old, new, caller).compare(context)
}

/// Virtual functions. An override has another `this` than what it overrides, and the same slot.
pub fn compare_methods<'a>(
    context: &mut Context<'a>,
    site: Site<'a>,
    old: &'a Signature,
    new: &'a Signature,
) -> Vec<Difference> {
    let signatures = Signatures::new(context, site, old, new, Caller::Either);
    Signatures { first_parameter: 1, ..signatures }.compare(context)
}

struct Signatures<'a> {
    old: &'a Signature,
    new: &'a Signature,
    site: Site<'a>,
    caller: Caller,
    /// OLD's and NEW's.
    flags: (CallFlags, CallFlags),
    /// The index of the first parameter whose type is compared.
    first_parameter: usize,
    keeps_places: OnceCell<bool>,
}

impl<'a> Signatures<'a> {
    fn new(
        context: &Context,
        site: Site<'a>,
        old: &'a Signature,
        new: &'a Signature,
        caller: Caller,
    ) -> Self {
        let flags = context.call_flags(old, new);
        Self { old, new, site, caller, flags, first_parameter: 0, keeps_places: OnceCell::new() }
    }

    fn calls(&self) -> Calls<'a> {
        Calls { old: self.old, new: self.new, flags: self.flags }
    }

    fn compare(&self, context: &mut Context<'a>) -> Vec<Difference> {
        let mut differences = Vec::new();
        let calls = self.calls();
        let reordering =
            if self.caller == Caller::Program { calls.harmless_reordering(context) } else { None };
        if let Some(old_indexes) = &reordering {
            self.reordered_parameters(context, old_indexes, &mut differences);
        } else if !self.old.unprototyped && !self.new.unprototyped {
            self.shared_parameters(context, &mut differences);
            self.extra_parameters(context, &mut differences);
        }
        differences.extend(self.return_value(context));
        differences.extend(self.convention(context));
        if reordering.is_none() {
            calls.compare(context, &mut differences);
        }
        differences
    }

    fn value(
        &self,
        context: &mut Context<'a>,
        site: Site<'a>,
        (old, new): (&'a Type, &'a Type),
        usage: Usage,
    ) -> Option<Mismatch> {
        let position = match usage {
            Usage::Argument => Position::Argument(self.caller),
            Usage::ReturnValue => Position::ReturnValue,
        };
        let mut mismatch = relate(context, site, old, new, position);
        // Two types that travel differently by themselves may not once the registers are used up.
        let reason = mismatch.as_ref().and_then(|mismatch| mismatch.because.as_ref());
        if matches!(reason, Some(Unlike::Passing { .. } | Unlike::Place(_)))
            && *self.keeps_places.get_or_init(|| self.calls().keep_their_places(context))
        {
            mismatch = relate(context, site, old, new, Position::Memory);
        }
        if mismatch.is_none() && self.flags.0 == self.flags.1 {
            return None;
        }
        let transfer = Transfer { old, new, usage, caller: self.caller, flags: self.flags };
        extension::judge(context, transfer, mismatch)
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
            differences.extend(self.parameter(context, number, old, new));
        }
    }

    /// `old_indexes` has an entry for each parameter of NEW.
    fn reordered_parameters(
        &self,
        context: &mut Context<'a>,
        old_indexes: &[usize],
        differences: &mut Vec<Difference>,
    ) {
        for (new, &index) in self.new.parameters.iter().zip(old_indexes) {
            differences.extend(self.parameter(
                context,
                index + 1,
                &self.old.parameters[index],
                new,
            ));
        }
        for (index, old) in self.old.parameters.iter().enumerate() {
            let (number, old) = (index + 1, typed(&context.old, old));
            let kind = match self.new.parameters.get(index) {
                _ if old_indexes.get(index) == Some(&index) => continue,
                Some(new) => {
                    DifferenceKind::ParameterReplaced { number, old, new: typed(&context.new, new) }
                }
                None => DifferenceKind::ParameterRemoved { number, parameter: old },
            };
            differences.push(Difference::new(Impact::Source, kind));
        }
    }

    fn parameter(
        &self,
        context: &mut Context<'a>,
        number: usize,
        old: &'a Parameter,
        new: &'a Parameter,
    ) -> Option<Difference> {
        let site = self.site.in_signature(Through::Parameter(old.name.as_deref()));
        let mismatch = match &new.ty {
            // The caller makes the copy, passes its address, and destroys it.
            Type::Pointer(pointer)
                if self.caller == Caller::Program && self.travels_by_address(context, &old.ty) =>
            {
                let pointee = relate(context, site, &old.ty, &pointer.to, Position::Pointee);
                worse(SOURCE_ONLY, pointee)
            }
            _ => self.value(context, site, (&old.ty, &new.ty), Usage::Argument),
        }?;
        let part = TypedPart::Parameter { number, name: old.name.as_deref().map(str::to_owned) };
        Some(mismatch.of_part(context, part, &old.ty, &new.ty))
    }

    /// The parameters at the end of the longer list, and `...`.
    fn extra_parameters(&self, context: &Context, differences: &mut Vec<Difference>) {
        let Self { old, new, .. } = self;
        if old.parameters.len() == new.parameters.len() && old.variadic == new.variadic {
            return;
        }
        // An argument that the callee does not read can be harmless; one that the caller does not
        // pass never is. Under another convention than the machine's, the callee may have to pop
        // it.
        let forgives_extras = context.old.layout.target.convention() != Convention::Unknown
            && new.convention.is_none()
            && self.flags.1.convention.is_none()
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
            differences.push(Difference::new(impact_of_more, DifferenceKind::BecameVariadic));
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
                if self.caller == Caller::Program
                    && can_be_ignored(&context.new, new, self.flags.1) =>
            {
                EXTENDED
            }
            (_, Type::Void)
                if self.caller == Caller::Library
                    && can_be_ignored(&context.old, old, self.flags.0) =>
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
                self.value(context, site, (old, new), Usage::ReturnValue)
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

    fn travels_by_address(&self, context: &Context, old: &Type) -> bool {
        if matches!(old, Type::Pointer(_)) {
            return false;
        }
        let placement =
            calling::place_alone(&context.old.layout, old, Usage::Argument, self.flags.0);
        // A standard class that is passed by value is closed only if it is not trivial.
        matches!(old, Type::Named(id) if context.old.definition(*id).is_closed)
            || placement.is_ok_and(|placement| placement.by_address)
    }

    fn convention(&self, context: &Context) -> Option<Difference> {
        let (old, new) = (&self.old.convention, &self.new.convention);
        let is_unknown = (old.is_none() && context.old.hides_conventions)
            || (new.is_none() && context.new.hides_conventions);
        let changed = if old != new && !is_unknown {
            DifferenceKind::CallingConvention { old: old.clone(), new: new.clone() }
        } else if old.is_none()
            && new.is_none()
            && self.flags.0.convention != self.flags.1.convention
        {
            let old = self.flags.0.convention.map(|flag| flag.name().to_owned());
            DifferenceKind::CallingConvention {
                old,
                new: self.flags.1.convention.map(|flag| flag.name().to_owned()),
            }
        } else {
            return None;
        };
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

fn are_of_one_kind(side: &TypeSide, a: &Type, b: &Type) -> bool {
    let layout = &side.layout;
    layout.size(a) == layout.size(b)
        && layout.class(a).map(Class::is_integer) == layout.class(b).map(Class::is_integer)
}

/// Whether a caller that expects no result is unharmed by this one. One that is returned by
/// address takes a hidden parameter, and one on the x87 stack has to be popped.
fn can_be_ignored(side: &TypeSide, ty: &Type, flags: CallFlags) -> bool {
    let placement = calling::place_alone(&side.layout, ty, Usage::ReturnValue, flags);
    placement.is_ok_and(|placement| !placement.by_address && !placement.is_on_x87_stack())
}

fn typed(side: &TypeSide, parameter: &Parameter) -> TypedParameter {
    TypedParameter {
        name: parameter.name.as_deref().map(str::to_owned),
        ty: side.show(&parameter.ty),
    }
}
