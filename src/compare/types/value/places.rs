//! Whether each value of a call is where the other side looks for it. A move is blamed on the type
//! that causes it, so that a struct which many functions pass is one finding.

use crate::compare::types::context::{Context, TypeSide};
use crate::compare::types::queue::Misplacement;
use crate::finding::change::{Difference, DifferenceKind, Impact, TypedPart, worst_impact};
use crate::model::{CallFlags, Class, Convention, Signature, Type};
use crate::target::calling::{self, Call, Move, Place, Placement, Unplaced, Usage};

/// An argument or the result that both signatures have.
struct ValuePair<'a> {
    /// From 1, and 0 for the result.
    number: usize,
    old: &'a Type,
    new: &'a Type,
    has_one_shape: bool,
}

/// Two signatures, with the flags that count for each.
pub struct Calls<'a> {
    pub old: &'a Signature,
    pub new: &'a Signature,
    pub flags: (CallFlags, CallFlags),
}

impl Calls<'_> {
    /// `differences` are those of the types, to which this adds.
    pub fn compare(&self, context: &mut Context, differences: &mut Vec<Difference>) {
        let has_same_rules = self.flags.0 == self.flags.1 && self.old.variadic == self.new.variadic;
        let mut types = self.old.values().zip(self.new.values());
        if has_same_rules && types.all(|(old, new)| have_one_shape(context, old, new)) {
            return;
        }
        let values = self.values(context);
        let is_broken = worst_impact(differences) == Some(Impact::Break);
        let is_known = !values.iter().any(|value| value.lacks_attributes(context));

        let old = calling::place(&context.old.layout, self.old, self.flags.0);
        let new = calling::place(&context.new.layout, self.new, self.flags.1);
        for value in &values {
            if value.is_in_doubt(context) {
                self.blame(context, Some(value), value.number, None, differences);
            }
        }
        let mut unchecked = &values[..];
        match (old, new) {
            (Err(Unplaced::UnknownConvention), _) | (_, Err(Unplaced::UnknownConvention)) => {
                for value in values.iter().filter(|value| !value.has_one_shape) {
                    self.blame(context, Some(value), value.number, None, differences);
                }
                return;
            }
            (Ok(old), Ok(new)) if is_known && !is_broken => {
                let Some((number, moved)) = self.first_move(context, &values, &old, &new) else {
                    return;
                };
                let (up_to_it, after_it) = values.split_at(values.len().min(number + 1));
                let cause = up_to_it.iter().rfind(|earlier| !earlier.has_one_shape);
                self.blame(context, cause, number, Some(moved), differences);
                unchecked = after_it;
            }
            _ => {}
        }
        for value in unchecked {
            self.compare_alone(context, value, differences);
        }
    }

    /// Whether every value is known to be where it was.
    pub fn keep_their_places(&self, context: &Context) -> bool {
        let old = calling::place(&context.old.layout, self.old, self.flags.0);
        let new = calling::place(&context.new.layout, self.new, self.flags.1);
        let (Ok(old), Ok(new)) = (old, new) else { return false };
        self.first_move(context, &self.values(context), &old, &new).is_none()
    }

    fn values(&self, context: &Context) -> Vec<ValuePair<'_>> {
        let mut values = Vec::new();
        for (number, (old, new)) in self.old.values().zip(self.new.values()).enumerate() {
            let has_one_shape = have_one_shape(context, old, new);
            values.push(ValuePair { number, old, new, has_one_shape });
        }
        values
    }

    /// With the number of the value.
    fn first_move(
        &self,
        context: &Context,
        values: &[ValuePair],
        old: &Call,
        new: &Call,
    ) -> Option<(usize, Move)> {
        for (number, (old, new)) in old.placements().zip(new.placements()).enumerate() {
            let moved = match values.get(number) {
                Some(value) => value.find_move(context, old, new),
                None if self.old.variadic && self.new.variadic => old.first_move(new),
                None => None,
            };
            if let Some(moved) = moved {
                return Some((number, moved));
            }
        }
        None
    }

    /// Once one value has moved, or has no known place, nothing follows for the others but how each
    /// travels by itself.
    fn compare_alone(
        &self,
        context: &mut Context,
        value: &ValuePair,
        differences: &mut Vec<Difference>,
    ) {
        if let Some(pair) = context.queue.find(value.old, value.new) {
            pair.is_unplaced = true;
        }
        let old = calling::place_alone(&context.old.layout, value.old, value.usage(), self.flags.0);
        let new = calling::place_alone(&context.new.layout, value.new, value.usage(), self.flags.1);
        if let (Ok(old), Ok(new)) = (old, new)
            && !value.lacks_attributes(context)
            && let Some(moved) = value.find_move(context, &old, &new)
        {
            let cause = if value.has_one_shape { None } else { Some(value) };
            self.blame(context, cause, value.number, Some(moved), differences);
        }
    }

    /// `number` is that of the value which moves. `moved` is `None` if the places are not known.
    fn blame(
        &self,
        context: &mut Context,
        cause: Option<&ValuePair>,
        number: usize,
        moved: Option<Move>,
        differences: &mut Vec<Difference>,
    ) {
        if let Some(cause) = cause
            && let Some(pair) = context.queue.find(cause.old, cause.new)
        {
            let is_of_later_argument = cause.number != number;
            pair.misplacement.get_or_insert(Misplacement { moved, is_of_later_argument });
        } else if worst_impact(differences) < Some(Impact::Break) {
            let part = match number {
                0 => TypedPart::ReturnValue,
                number => {
                    let name = self
                        .old
                        .parameters
                        .get(number - 1)
                        .and_then(|old| old.name.as_deref())
                        .map(str::to_owned);
                    TypedPart::Parameter { number, name }
                }
            };
            differences
                .push(Difference::new(Impact::Break, DifferenceKind::ValueMoved { part, moved }));
        }
    }
}

impl ValuePair<'_> {
    fn usage(&self) -> Usage {
        if self.number == 0 { Usage::ReturnValue } else { Usage::Argument }
    }

    fn is_in_doubt(&self, context: &Context) -> bool {
        !self.has_one_shape
            && (calling::is_in_doubt(&context.old.layout, self.old)
                || calling::is_in_doubt(&context.new.layout, self.new))
    }

    fn find_move(&self, context: &Context, old: &Placement, new: &Placement) -> Option<Move> {
        // The caller's copy is now what a parameter points to.
        if old.by_address && matches!(self.new, Type::Pointer(_)) {
            return Move::between(old.place_among_pieces(0), new.place_of(0));
        }
        // One byte stands for a number that may have become wider.
        if matches!(self.old, Type::Scalar(_)) && context.new.layout.class(self.new).is_some() {
            let old = old.place_of(anchor(&context.old, self.old, old));
            return Move::between(old, new.place_of(anchor(&context.new, self.new, new)));
        }
        old.first_move(new)
    }

    /// Whether the two may only differ for want of an attribute. A constructor that is not known to
    /// be defaulted makes a class look non-trivial, and an alignment may be missing.
    fn lacks_attributes(&self, context: &Context) -> bool {
        let (lacking, ty, other, other_type) = match (
            context.old.lacks_dwarf_5_attributes(),
            context.new.lacks_dwarf_5_attributes(),
        ) {
            (true, false) => (&context.old.layout, self.old, &context.new.layout, self.new),
            (false, true) => (&context.new.layout, self.new, &context.old.layout, self.old),
            _ => return false,
        };
        (calling::is_non_trivial(lacking.types, ty)
            && !calling::is_non_trivial(other.types, other_type))
            || lacking.alignment_of(ty) < other.alignment_of(other_type)
    }
}

fn have_one_shape(context: &Context, old: &Type, new: &Type) -> bool {
    match (old, new) {
        // Nearly all are these.
        (Type::Pointer(_), Type::Pointer(_)) | (Type::Void, Type::Void) => true,
        (Type::Scalar(old), Type::Scalar(new)) if std::ptr::eq(*old, *new) => true,
        _ => calling::have_one_shape(&context.old.layout, old, &context.new.layout, new),
    }
}

/// The byte that a wider number has in common with this one: of an integer the least significant,
/// and of a float the one with its sign. A floating-point register holds it as a whole.
fn anchor(side: &TypeSide, number: &Type, placement: &Placement) -> u64 {
    let is_integer = side.layout.class(number).is_some_and(Class::is_integer);
    // Whatever its psABI says, gcc for RISC-V does not extend an argument on the stack.
    let is_unextended = side.layout.target.convention() == Convention::RiscV64
        && matches!(placement.place_of(0), Place::Stack { .. });
    let is_last = side.layout.target.is_big_endian() == is_integer || is_unextended;
    match side.layout.size(number) {
        Some(size) if is_last && !placement.is_in_float_register() => size.saturating_sub(1),
        _ => 0,
    }
}
