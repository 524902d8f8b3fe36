//! The keys of differences in types. They are stored in users' files, and may never change.

use crate::finding::change::{
    Difference, DifferenceKind, MemberOffset, PlacedMember, Space, TypedParameter, TypedPart,
    Unlike,
};
use crate::target::calling::{Passing, Register};
use crate::text::join;

pub const UNKNOWN_CONVENTION: &str = " (symgate does not know that this machine passes them alike)";

/// That a value moved is left out if something else says what changed.
pub fn all_differences(differences: &[Difference]) -> String {
    match differences.split_last() {
        Some((last, causes))
            if !causes.is_empty() && matches!(last.kind, DifferenceKind::ValueMoved { .. }) =>
        {
            join(causes, difference, "; ")
        }
        _ => join(differences, difference, "; "),
    }
}

fn difference(difference: &Difference) -> String {
    match &difference.kind {
        DifferenceKind::Renamed { new } => format!("is now {new}"),
        DifferenceKind::DefinitionLost => "NEW has no definition of it".to_owned(),
        DifferenceKind::NoLongerPublic => "its definition is no longer public".to_owned(),
        DifferenceKind::Size { old, new } => format!("size {old} -> {new} bytes"),
        DifferenceKind::Alignment { old, new } => format!("alignment {old} -> {new}"),
        DifferenceKind::PassedDifferently { old, new } => {
            format!("passed {}, now {}", passing(old), passing(new))
        }
        DifferenceKind::ReturnedDifferently { old, new } => {
            format!("returned {}, now {}", passing(old), passing(new))
        }
        DifferenceKind::MovesInCall { .. } => "it is passed differently".to_owned(),
        DifferenceKind::ValueMoved { part, .. } => {
            format!("{} is passed differently", typed_part(part))
        }
        DifferenceKind::Retyped { part, old, new, because } => {
            format!("{}: {old} -> {new}{}", typed_part(part), unlike(because.as_ref()))
        }
        DifferenceKind::MemberAdded { member, space } => {
            format!("+ {}{}", placed_member(member), former_space(*space))
        }
        DifferenceKind::MemberRemoved { member } => format!("- {}", placed_member(member)),
        DifferenceKind::MemberMoved { name, old, new } => {
            format!("{name}: offset {} -> {}", offset(*old), offset(*new))
        }
        DifferenceKind::MemberRenamed { old, new, contents } => {
            format!("{old} is now {new}{}", appended(contents))
        }
        DifferenceKind::MemberRegrouped { name, into, contents } => {
            format!("{name} is now part of {into}{}", appended(contents))
        }
        DifferenceKind::BitFieldWidth { name, old, new } => {
            format!("{name}: width {old} -> {new} bits")
        }
        DifferenceKind::BitFieldSign { name, is_signed } => {
            format!("{name}: now {}", if *is_signed { "signed" } else { "unsigned" })
        }
        DifferenceKind::VirtualBases { old, new } => {
            format!("virtual bases: [{}] -> [{}]", old.join(", "), new.join(", "))
        }
        DifferenceKind::EnumeratorAdded { name, value } => format!("+ {name} = {value}"),
        DifferenceKind::EnumeratorRemoved { name, value } => format!("- {name} = {value}"),
        DifferenceKind::EnumeratorRenamed { old, new, value } => {
            format!("{old} = {value} is now {new}")
        }
        DifferenceKind::EnumeratorValue { name, old, new } => format!("{name}: {old} -> {new}"),
        DifferenceKind::EndMarkerMoved { name, old, new } => {
            format!("end marker {name}: {old} -> {new}")
        }
        DifferenceKind::ParameterAdded { number, parameter } => {
            format!("parameter {number} added: {}", typed_parameter(parameter))
        }
        DifferenceKind::ParameterRemoved { number, parameter } => {
            format!("parameter {number} removed: {}", typed_parameter(parameter))
        }
        DifferenceKind::ParameterReplaced { number, old, new } => {
            format!("parameter {number}: {} -> {}", typed_parameter(old), typed_parameter(new))
        }
        DifferenceKind::BecameVariadic => "it became variadic".to_owned(),
        DifferenceKind::NoLongerVariadic => "it is no longer variadic".to_owned(),
        DifferenceKind::NoLongerNoreturn => "it is no longer noreturn".to_owned(),
        DifferenceKind::NoLongerTrivial => "it is no longer trivial".to_owned(),
        DifferenceKind::CallingConvention { old, new } => format!(
            "calling convention: {} -> {}",
            old.as_deref().unwrap_or("default"),
            new.as_deref().unwrap_or("default")
        ),
        DifferenceKind::VirtualAdded { name, slot } => format!("+ {name} in slot {slot}"),
        DifferenceKind::VirtualRemoved { name, slot } => format!("- {name} in slot {slot}"),
        DifferenceKind::VirtualMoved { name, old, new } => format!("{name}: slot {old} -> {new}"),
        DifferenceKind::VirtualRenamed { old, new, slot } => {
            format!("{old} in slot {slot} is now {new}")
        }
        DifferenceKind::VirtualSignature { name, differences } => {
            format!("{name}: {}", join(differences, self::difference, ", "))
        }
        DifferenceKind::VirtualBecamePure { name } => format!("virtual {name} is now pure"),
        DifferenceKind::TailNoLongerReusable => "its tail padding is no longer reusable".to_owned(),
        DifferenceKind::VirtualDestructorAdded => "+ a virtual destructor".to_owned(),
        DifferenceKind::VirtualDestructorRemoved => "- the virtual destructor".to_owned(),
    }
}

fn typed_part(part: &TypedPart) -> String {
    match part {
        TypedPart::Variable => "type".to_owned(),
        TypedPart::Element => "element type".to_owned(),
        TypedPart::Member { name } => name.clone(),
        TypedPart::VirtualBase => "virtual base".to_owned(),
        TypedPart::Parameter { number, name: Some(name) } => format!("parameter {number} ({name})"),
        TypedPart::Parameter { number, name: None } => format!("parameter {number}"),
        TypedPart::ReturnValue => "return value".to_owned(),
    }
}

fn unlike(reason: Option<&Unlike>) -> String {
    match reason {
        None | Some(Unlike::Place(_) | Unlike::Extension) => String::new(),
        Some(Unlike::UnknownConvention) => UNKNOWN_CONVENTION.to_owned(),
        Some(Unlike::Passing { old, new }) => {
            format!(" (passed {}, now {})", passing(old), passing(new))
        }
    }
}

fn passing(passing: &Passing) -> String {
    match passing {
        Passing::Registers(registers) if registers.is_empty() => "in no register".to_owned(),
        Passing::Registers(registers) => {
            format!("in registers ({})", join(registers, register, ", "))
        }
        Passing::X87 => "on the x87 stack".to_owned(),
        Passing::Stack => "on the stack".to_owned(),
        Passing::Address => "by address".to_owned(),
        Passing::Unknown(runs) => {
            format!("by value ({})", join(runs, |run| register(&run.kind), ", "))
        }
    }
}

fn register(register: &Register) -> String {
    match register {
        Register::Float => "floating-point".to_owned(),
        Register::Integer => "integer".to_owned(),
    }
}

fn placed_member(member: &PlacedMember) -> String {
    format!("{}: {} at offset {}", member.name, member.ty, offset(member.offset))
}

fn offset(MemberOffset { byte, bit }: MemberOffset) -> String {
    match bit {
        Some(bit) => format!("{byte} bit {bit}"),
        None => byte.to_string(),
    }
}

fn former_space(space: Option<Space>) -> &'static str {
    match space {
        None => "",
        Some(Space::Reserved) => ", in reserved space",
        Some(Space::Padding) => ", in padding",
        Some(Space::ReusedTailPadding) => ", in tail padding that derived classes use",
    }
}

fn typed_parameter(TypedParameter { name, ty }: &TypedParameter) -> String {
    match name {
        Some(name) => format!("{name}: {ty}"),
        None => ty.clone(),
    }
}

fn appended(contents: &[Difference]) -> String {
    contents.iter().map(|inner| format!("; {}", difference(inner))).collect()
}
