//! Numbers that are narrower than their register. Their receiver may count on what the sender has
//! put into the rest of it.

use super::{Mismatch, SOURCE_ONLY, worse};
use crate::compare::types::context::{Context, TypeSide};
use crate::finding::change::{Impact, Unlike};
use crate::model::{Body, CallFlags, Caller, Class, Type};
use crate::target::calling::{self, Extension, Trust, Usage};

/// An argument or the result, on both sides.
#[derive(Clone, Copy)]
pub struct Transfer<'a> {
    pub old: &'a Type,
    pub new: &'a Type,
    pub usage: Usage,
    pub caller: Caller,
    /// OLD's and NEW's.
    pub flags: (CallFlags, CallFlags),
}

/// Corrects what the two types alone have come to.
pub fn judge(context: &Context, transfer: Transfer, found: Option<Mismatch>) -> Option<Mismatch> {
    let Transfer { old, new, usage, caller, flags } = transfer;
    let old_integer = Integer::of(&context.old, old, flags.0);
    let new_integer = Integer::of(&context.new, new, flags.1);
    // Enumerators that keep their values keep their bits.
    if is_enum(&context.old, old) && is_enum(&context.new, new) {
        return found;
    }
    let directions: &[_] = match (caller, usage) {
        (Caller::Either, _) => &[(old_integer, new_integer), (new_integer, old_integer)],
        (Caller::Program, Usage::Argument) | (Caller::Library, Usage::ReturnValue) => {
            &[(old_integer, new_integer)]
        }
        _ => &[(new_integer, old_integer)],
    };
    if let (&[(Some(sent), Some(received))], Type::Scalar(_)) = (directions, old)
        && is_widened_already(context, sent, received, usage)
    {
        return SOURCE_ONLY;
    }
    if is_float_widened_already(context, transfer) {
        return SOURCE_ONLY;
    }
    if found.as_ref().is_some_and(|found| found.impact == Impact::Break) {
        return found;
    }
    let mut worst = found;
    for &(sent, received) in directions {
        let Some(received) = received else { continue };
        let is_wrapped = sent.is_none()
            && (context.old.layout.types.record(old).is_some()
                || context.new.layout.types.record(new).is_some());
        let impact = match sent {
            Some(sent) => misread(context, sent, received, usage),
            None if is_wrapped => unextended(context, received, usage),
            None => None,
        };
        let because = Some(Unlike::Extension);
        worst = worse(worst, impact.map(|impact| Mismatch { impact, because }));
    }
    worst
}

#[derive(Clone, Copy)]
struct Integer {
    /// In bytes.
    size: u64,
    is_signed: bool,
    /// None of its values has it set, so that they are extended alike by any sign.
    is_top_bit_clear: bool,
}

impl Integer {
    fn of(side: &TypeSide, ty: &Type, flags: CallFlags) -> Option<Self> {
        let size = side.layout.size(ty).filter(|size| (1..=8).contains(size))?;
        let is_signed = match ty {
            Type::Scalar(scalar) if scalar.name == "char" && flags.signed_char.is_some() => {
                flags.signed_char?
            }
            _ => side.layout.is_signed(ty)?,
        };
        let is_top_bit_clear = match ty {
            Type::Named(id) if let Body::Enum(body) = &side.definition(*id).body => {
                let values = 0..1 << (8 * size - 1);
                // One without enumerators, as `std::byte` is, stands for any number.
                !body.enumerators.is_empty()
                    && body.enumerators.iter().all(|enumerator| values.contains(&enumerator.value))
            }
            _ => matches!(ty, Type::Scalar(scalar) if scalar.name == "bool"),
        };
        Some(Self { size, is_signed, is_top_bit_clear })
    }

    fn extension(self, context: &Context, usage: Usage) -> Option<Extension> {
        let convention = context.old.layout.target.convention();
        calling::extension(convention, self.size, self.is_signed, usage)
    }
}

fn is_enum(side: &TypeSide, ty: &Type) -> bool {
    matches!(ty, Type::Named(id) if matches!(side.definition(*id).body, Body::Enum(_)))
}

/// Whether the sender's extension makes each of its values the same number of the wider type.
fn is_widened_already(context: &Context, sent: Integer, received: Integer, usage: Usage) -> bool {
    let Some(extension) = sent.extension(context, usage) else { return false };
    if sent.size >= received.size || extension.bytes < received.size {
        return false;
    }
    if sent.is_top_bit_clear || !extension.is_signed {
        return true;
    }
    sent.is_signed && received.extension(context, usage).is_none_or(|expected| expected.is_signed)
}

/// Whether a float has no more precision than its receiver, in a register that holds both alike.
fn is_float_widened_already(context: &Context, transfer: Transfer) -> bool {
    let (Type::Scalar(old), Type::Scalar(new)) = (transfer.old, transfer.new) else { return false };
    let (sent, received) = match (transfer.caller, transfer.usage) {
        (Caller::Either, _) => return false,
        (Caller::Program, Usage::Argument) | (Caller::Library, Usage::ReturnValue) => (old, new),
        _ => (new, old),
    };
    sent.class == Class::Float
        && received.class == Class::Float
        && sent.size < received.size
        && calling::widens_floats(context.old.layout.target.convention(), transfer.usage)
}

fn misread(context: &Context, sent: Integer, received: Integer, usage: Usage) -> Option<Impact> {
    let expected = received.extension(context, usage)?;
    if sent.is_top_bit_clear || sent.extension(context, usage) == Some(expected) {
        return None;
    }
    harm(context, expected)
}

/// Nobody extends a struct, so what the receiver finds is up to the sender's compiler. Compilers
/// load a struct's bytes without a sign, which spoils a negative number as soon as it is widened.
/// Every use widens one that is narrower than an `int`.
fn unextended(context: &Context, received: Integer, usage: Usage) -> Option<Impact> {
    let impact = harm(context, received.extension(context, usage)?)?;
    let is_sure = received.is_signed && received.size < 4;
    Some(if is_sure { impact } else { Impact::Extension })
}

/// Of an extension that is missing.
fn harm(context: &Context, expected: Extension) -> Option<Impact> {
    match (expected.trusted_by, context.new.is_built_by_gcc) {
        (Trust::Nobody, _) | (Trust::AllButGcc, Some(true)) => None,
        (Trust::Everybody, _) | (Trust::AllButGcc, Some(false)) => Some(Impact::Break),
        (Trust::AllButGcc, None) => Some(Impact::Extension),
    }
}
