//! Records where each machine puts a set of types. The oracle and the cases prove the conventions
//! by running programs, but only where an edit happens to lead. This notices any change at all.

use std::fmt::Write;

use super::*;
use crate::model::{Abi, CONVENTION_FLAGS, Parameter};
use crate::text::join;

/// A target, its `long double`, and how many integer and float arguments leave one register of
/// each.
const MACHINES: [(&str, &str, usize, usize); 8] = [
    ("x86_64", "extended, size: 16", 5, 7),
    ("i386", "extended, size: 12", 1, 0),
    ("aarch64", "float, size: 16", 7, 7),
    ("aarch64_be", "float, size: 16", 7, 7),
    ("arm", "float, size: 8", 3, 7),
    ("riscv64", "float, size: 16", 7, 7),
    ("ppc64le", "extended, size: 16", 0, 12),
    ("s390x", "float, size: 16", 4, 3),
];

fn library(target: &str) -> Abi {
    let (_, long_double, ..) = MACHINES.iter().find(|machine| machine.0 == target).unwrap();
    let size: u64 = long_double.rsplit(' ').next().unwrap().parse().unwrap();
    let text = format!(
        "{}  long double: {{scalar: {long_double}}}
  complex long double: {{scalar: complex, size: {}}}
target: {target}\n",
        include_str!("../../../tests/fixtures/calls/types.yaml"),
        2 * size
    );
    crate::baseline::read(&text).unwrap().remove(0).abi
}

/// The parameters of the fixture's function, and then its structs, unions and enums.
fn types_of(abi: &Abi) -> Vec<Type> {
    let Some(Type::Function(plain)) = &abi.symbols[0].ty else { panic!() };
    let mut types: Vec<Type> = plain.parameters.iter().map(|it| it.ty.clone()).collect();
    types.extend(abi.types.ids().filter(|&id| abi.types[id].keyword().is_some()).map(Type::Named));
    types
}

fn named(abi: &Abi, name: &str) -> Type {
    types_of(abi).into_iter().find(|ty| abi.types.show(ty) == name).unwrap()
}

fn signature(returns: &Type, arguments: &[Type], variadic: bool) -> Signature {
    let mut parameters = Vec::new();
    for ty in arguments.iter().cloned() {
        parameters.push(Parameter {
            name: None,
            ty,
            written: Default::default(),
            adjustment: None,
        });
    }
    Signature {
        parameters,
        variadic,
        unprototyped: false,
        returns: returns.clone(),
        written_result: Default::default(),
        convention: None,
        flags: CallFlags::default(),
    }
}

/// As `rdi:0-8 +16:8-12`: each place, with the bytes that it has. `+N` is an offset on the stack or
/// in a register, and `&` marks an address.
fn show(placement: &Placement) -> String {
    let pieces = join(
        &placement.pieces,
        |piece| {
            let register = piece.register.map_or("", |register| register.name);
            let has_offset = piece.register.is_none() || piece.offset > 0;
            let offset = if has_offset { format!("+{}", piece.offset) } else { String::new() };
            format!("{register}{offset}:{}-{}", piece.bytes.start, piece.bytes.end)
        },
        " ",
    );
    if placement.by_address { format!("&{pieces}") } else { pieces }
}

/// The result, and then the arguments but for the first `hidden`.
fn show_call(layout: &Layout, signature: &Signature, flags: CallFlags, hidden: usize) -> String {
    let call = match place(layout, signature, flags) {
        Ok(call) => call,
        Err(unplaced) => return format!("{unplaced:?}"),
    };
    let shown: Vec<String> = call.placements().map(show).collect();
    format!("({}) -> {}", shown[1 + hidden..].join(", "), shown[0])
}

fn show_between_others(layout: &Layout, ty: &Type, flags: CallFlags, variadic: bool) -> String {
    let [int, float] = ["int", "float"].map(Type::built_in);
    let arguments = [int.clone(), float.clone(), ty.clone(), int, float];
    show_call(layout, &signature(ty, &arguments, variadic), flags, 2)
}

fn assert_snapshot(name: &str, text: &str) {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path("../../../snapshots/calls");
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name, text));
}

/// The settings under which values travel otherwise, each with its name.
fn variants() -> Vec<(&'static str, CallFlags, FloatAbi)> {
    let usual = CallFlags::default();
    let with_vectors = CallFlags { vector_registers: VectorRegisters::UpTo(32), ..usual };
    let [in_registers, in_memory] = [StructResults::Registers, StructResults::Memory]
        .map(|results| CallFlags { struct_results: Some(results), ..usual });
    vec![
        ("vectors=32", with_vectors, FloatAbi::Hard),
        ("reg-struct-return", in_registers, FloatAbi::Hard),
        ("pcc-struct-return", in_memory, FloatAbi::Hard),
        ("soft float", usual, FloatAbi::Soft),
        ("single float", usual, FloatAbi::Single),
        ("quad float", usual, FloatAbi::Quad),
    ]
}

/// For each type T: `T f(int, float, T, int, float)` without its first two arguments, the same
/// where flags change it, and `f(…, T, T, int, float, T)` with one register of each kind left.
#[test]
fn places_stay_as_they_are() {
    for (target, _, integers, floats) in MACHINES {
        let abi = library(target);
        let mut layout = Layout::of(&abi);
        let mut text = String::new();
        for ty in types_of(&abi) {
            let usual = show_between_others(&layout, &ty, CallFlags::default(), false);
            let doubt = if is_in_doubt(&layout, &ty) { ", in doubt" } else { "" };
            writeln!(text, "{}{doubt}: {usual}", abi.types.show(&ty)).unwrap();

            let mut crowd = vec![Type::built_in("int"); integers];
            crowd.extend(vec![Type::built_in("double"); floats]);
            crowd.extend([ty.clone(), ty.clone(), Type::built_in("int"), Type::built_in("float")]);
            crowd.push(ty.clone());
            let crowded = signature(&Type::Void, &crowd, false);
            let shown = show_call(&layout, &crowded, CallFlags::default(), integers + floats);
            writeln!(text, "  crowded: {}", shown.trim_end_matches(" -> ")).unwrap();

            for (name, flags, float_abi) in variants() {
                layout.float_abi = float_abi;
                let shown = show_between_others(&layout, &ty, flags, false);
                if shown != usual {
                    writeln!(text, "  {name}: {shown}").unwrap();
                }
            }
            layout.float_abi = FloatAbi::Hard;
        }
        for name in ["double", "vector[float; 4]"] {
            let shown = show_between_others(&layout, &named(&abi, name), variants()[0].1, true);
            writeln!(text, "{name}, variadic with vectors=32: {shown}").unwrap();
        }
        for usage in [Usage::Argument, Usage::ReturnValue] {
            let convention = layout.target.convention();
            writeln!(text, "{usage:?}: widens floats: {}", widens_floats(convention, usage))
                .unwrap();
            for (size, is_signed) in [(2, true), (2, false), (4, false), (8, true)] {
                let extension = extension(convention, size, is_signed, usage);
                writeln!(text, "  {size} bytes, signed {is_signed}: {extension:?}").unwrap();
            }
        }
        assert_snapshot(target, &text);
    }
}

/// Waivers quote the summaries.
#[test]
fn data_and_summaries_stay_as_they_are() {
    let [by_registers, by_scalars] = ["x86_64", "riscv64"].map(library);
    let mut text = String::new();
    for (ty, same) in types_of(&by_registers).iter().zip(types_of(&by_scalars)) {
        let layout = Layout::of(&by_registers);
        let placement = place_alone(&layout, ty, Usage::Argument, CallFlags::default());
        let data = placement.map(|placement| placement.data);
        let result = summarize(&layout, ty, Usage::ReturnValue);
        let elsewhere = summarize(&Layout::of(&by_scalars), &same, Usage::Argument);
        writeln!(text, "{}: {data:?} {result:?} {elsewhere:?}", by_registers.types.show(ty))
            .unwrap();
    }
    assert_snapshot("summaries", &text);
}

#[test]
fn a_value_moves_only_where_both_sides_have_data() {
    let abi = library("x86_64");
    let layout = Layout::of(&abi);
    for (old, new, moved_to) in [
        ("int", "long long", None),
        ("struct one_int", "struct int_and_float", None),
        ("struct one_float", "struct float_and_long_long", None),
        ("struct empty_class", "double", None),
        ("double", "struct empty_class", None),
        ("struct non_trivial", "struct non_trivial", None),
        ("int", "float", Some(Place::Register { name: "xmm0", offset: 0 })),
        (
            "struct double_2",
            "struct double_and_int",
            Some(Place::Register { name: "rdi", offset: 0 }),
        ),
        ("struct double_2", "vector[float; 4]", Some(Place::Register { name: "xmm0", offset: 8 })),
        ("struct non_trivial", "struct empty_class", Some(Place::Nowhere)),
        ("struct empty_class", "struct non_trivial", Some(address_in("rdi"))),
    ] {
        let [before, after] = [old, new].map(|name| {
            place_alone(&layout, &named(&abi, name), Usage::Argument, CallFlags::default()).unwrap()
        });
        assert_eq!(before.first_move(&after).map(|moved| moved.new), moved_to, "{old} to {new}");
    }
    for (name, is_float, is_x87) in
        [("int", false, false), ("float", true, false), ("long double", true, true)]
    {
        let ty = named(&abi, name);
        let result = place_alone(&layout, &ty, Usage::ReturnValue, CallFlags::default()).unwrap();
        assert_eq!((result.is_in_float_register(), result.is_on_x87_stack()), (is_float, is_x87));
    }
}

#[test]
fn arm_splits_a_struct_only_while_the_stack_is_empty() {
    let abi = library("arm");
    let layout = Layout::of(&abi);
    for (doubles, expected) in [(8, "(r3:0-4 +0:4-8) -> "), (9, "(+8:0-8) -> ")] {
        let mut arguments = vec![Type::built_in("double"); doubles];
        arguments.extend(["int", "int", "int", "struct int_2"].map(|name| named(&abi, name)));
        let call = signature(&Type::Void, &arguments, false);
        assert_eq!(show_call(&layout, &call, CallFlags::default(), doubles + 3), expected);
    }
}

#[test]
fn x86_64_aligns_a_wide_vector_on_the_stack_to_its_size() {
    let abi = library("x86_64");
    let mut arguments = vec![Type::built_in("int"); 7];
    arguments.push(named(&abi, "struct one_wide_vector"));
    let call = signature(&Type::Void, &arguments, false);
    assert_eq!(show_call(&Layout::of(&abi), &call, CallFlags::default(), 7), "(+32:0-32) -> ");
}

#[test]
fn nothing_is_placed_under_a_flag_with_rules_of_its_own() {
    let abi = library("x86_64");
    let flags = CallFlags { convention: CONVENTION_FLAGS.first(), ..CallFlags::default() };
    let placed = place_alone(&Layout::of(&abi), &named(&abi, "int"), Usage::Argument, flags);
    assert_eq!(placed, Err(Unplaced::UnknownConvention));
}

fn address_in(name: &'static str) -> Place {
    Place::Address { at: Box::new(Place::Register { name, offset: 0 }) }
}

#[test]
fn a_type_has_one_shape_with_itself_and_with_no_other() {
    let abi = library("x86_64");
    let layout = Layout::of(&abi);
    let mut alike = Vec::new();
    let types = types_of(&abi);
    for (position, old) in types.iter().enumerate().filter(|(_, ty)| layout.size(ty).is_some()) {
        assert!(have_one_shape(&layout, old, &layout, old));
        for new in types[..position].iter().filter(|ty| layout.size(ty).is_some()) {
            if have_one_shape(&layout, old, &layout, new) {
                alike.push(format!("{} and {}", abi.types.show(old), abi.types.show(new)));
            }
        }
    }
    assert_snapshot("shapes", &alike.join("\n"));
}
