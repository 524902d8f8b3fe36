//! The edits that are tried on a function. Each returns `None`, and changes nothing, where it does
//! not apply.

use super::generator::Generator;
use super::model::{Field, Function, Grouping, Record, Role, Type};
use super::scalars::{BOOL, CHAR, FLOAT, INT, Kind, SHORT, Scalar};

/// A field to edit, and where it is.
struct Site<'f> {
    field: &'f mut Field,
    is_member: bool,
    /// It is in a union, or in an anonymous struct.
    is_nested_tightly: bool,
    /// The new library sends it to the old program.
    is_read_by_program: bool,
    is_in_result: bool,
    /// It is in a union with other members.
    has_alternatives: bool,
}

type FieldEdit = fn(&mut Generator, Site) -> Option<()>;
type FunctionEdit = fn(&mut Generator, &mut Function) -> Option<()>;

/// These keep every slot, with its type.
const REGROUPINGS: &[(&str, FieldEdit)] = &[
    ("a value is wrapped in a struct", wrap_in_struct),
    ("a value is wrapped in a union", wrap_in_union),
    ("members become an array", members_to_array),
    ("a complex number or an array becomes a struct", several_to_struct),
    ("members move into an anonymous struct", group_members),
];

const OF_FIELDS: &[(&str, FieldEdit)] = &[
    ("a scalar gets a type of its size", retype_alike),
    ("a scalar gets another type", retype),
    ("a bit-field changes", change_bit_field),
    ("a member is added", add_member),
    ("a struct gains an empty member", add_empty_member),
    ("reserved space is used", use_reserved),
    ("a union gains an alternative", add_alternative),
    ("an alignment is raised", raise_alignment),
    ("the first member is aligned to two words", align_first_member),
    ("a struct is packed", pack),
    ("a class gains a base or a destructor", change_class),
];

const SOLE_EDITS: &[(&str, FieldEdit)] = &[
    ("a field is renamed", rename),
    ("a member is removed", remove_member),
    ("two members swap", swap_members),
];

const OF_FUNCTIONS: &[(&str, FunctionEdit)] = &[
    ("a parameter is added", add_parameter),
    ("two parameters swap", swap_parameters),
    ("the result comes or goes", toggle_result),
    ("the ellipsis comes or goes", toggle_ellipsis),
];

/// Returns the name of the edit, unless the one that was drawn does not apply.
pub fn apply_any(generator: &mut Generator, function: &mut Function) -> Option<&'static str> {
    match generator.rng.u8(..20) {
        0 => {
            let (name, edit) = generator.pick(OF_FUNCTIONS);
            edit(generator, function).map(|()| name)
        }
        1..7 => apply_regrouping(generator, function),
        _ => apply_to_a_field(generator, function, OF_FIELDS),
    }
}

/// These are never combined with another edit. Only names tell them from a rename, and the other
/// edit might take those away.
pub fn apply_sole_edit(generator: &mut Generator, function: &mut Function) -> Option<&'static str> {
    if generator.one_in(4) {
        return drop_parameter(generator, function).map(|()| "a parameter is dropped");
    }
    apply_to_a_field(generator, function, SOLE_EDITS)
}

pub fn apply_regrouping(
    generator: &mut Generator,
    function: &mut Function,
) -> Option<&'static str> {
    apply_to_a_field(generator, function, REGROUPINGS)
}

fn apply_to_a_field(
    generator: &mut Generator,
    function: &mut Function,
    edits: &[(&'static str, FieldEdit)],
) -> Option<&'static str> {
    let (name, edit) = generator.pick(edits);
    for _ in 0..8 {
        if random_site(generator, function).and_then(|site| edit(generator, site)).is_some() {
            return Some(name);
        }
    }
    None
}

fn random_site<'f>(generator: &mut Generator, function: &'f mut Function) -> Option<Site<'f>> {
    // The parameters in front only use up registers, and one before an ellipsis has to stay plain.
    let end = function.parameters.len() - usize::from(function.is_variadic);
    let index = generator.rng.usize(end.saturating_sub(4)..=end);
    let is_result = index == end;
    let field = if is_result { function.result.as_mut()? } else { &mut function.parameters[index] };
    let is_read_by_program = field.is_pointer || is_result != function.is_callback;
    let mut site = Site {
        field,
        is_member: false,
        is_nested_tightly: false,
        is_read_by_program,
        is_in_result: is_result,
        has_alternatives: false,
    };
    while matches!(site.field.ty, Type::Record(_)) && generator.one_in(2) {
        let is_anonymous = site.field.is_anonymous;
        let record = site.field.record()?;
        let is_nested_tightly = site.is_nested_tightly || is_anonymous || record.is_union;
        let has_alternatives =
            site.has_alternatives || (record.is_union && record.members.len() > 1);
        let index = generator.rng.usize(..record.members.len().max(1));
        let field = record.members.get_mut(index).filter(|member| member.role == Role::Used)?;
        site = Site {
            field,
            is_member: true,
            is_nested_tightly,
            is_read_by_program,
            is_in_result: is_result,
            has_alternatives,
        };
    }
    if site.field.prefix == "_Atomic" { None } else { Some(site) }
}

fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

fn scalar_of(field: &Field) -> Option<Scalar> {
    match field.ty {
        Type::Scalar { scalar, .. } if field.role == Role::Used => Some(scalar),
        _ => None,
    }
}

/// A struct with members that are in use.
fn struct_of(field: &mut Field) -> Option<&mut Record> {
    field.record().filter(|record| !record.is_union && !record.members.is_empty())
}

fn new_record(generator: &mut Generator, is_union: bool, members: Vec<Field>) -> Type {
    Type::Record(Record { tag: generator.number(), is_union, members, ..Record::default() })
}

fn has_destructor(field: &Field) -> bool {
    matches!(&field.ty, Type::Record(record) if record.has_destructor)
}

fn wrap_in_struct(generator: &mut Generator, site: Site) -> Option<()> {
    require(matches!(site.field.ty, Type::Scalar { .. } | Type::Several { .. }))?;
    let inner = Field::new(generator.number(), site.field.ty.clone());
    site.field.ty = new_record(generator, false, vec![inner]);
    Some(())
}

/// A member keeps its name, within an anonymous union.
fn wrap_in_union(generator: &mut Generator, site: Site) -> Option<()> {
    require(!site.field.is_pointer && !has_destructor(site.field))?;
    let inner = if site.is_member {
        require(!matches!(site.field.ty, Type::BitField { .. }))?;
        let outer =
            Field { is_anonymous: true, ..Field::new(generator.number(), site.field.ty.clone()) };
        std::mem::replace(site.field, outer)
    } else {
        Field::new(generator.number(), site.field.ty.clone())
    };
    let mut members = vec![inner];
    if !generator.one_in(3) {
        members.push(alternative_to(generator, &members[0]));
    }
    site.field.ty = new_record(generator, true, members);
    Some(())
}

/// It is no larger.
fn alternative_to(generator: &mut Generator, first: &Field) -> Field {
    let scalar = match &first.ty {
        Type::Scalar { scalar, .. } | Type::Several { scalar, .. } => {
            if generator.one_in(2) {
                *scalar
            } else {
                of_same_size(generator, *scalar, true)
            }
        }
        Type::Record(record) if let Some(inner) = record.members.first() => {
            return alternative_to(generator, inner);
        }
        _ => CHAR,
    };
    Field { role: Role::Alternative, ..generator.field_of(scalar) }
}

fn of_same_size(generator: &mut Generator, old: Scalar, may_change_class: bool) -> Scalar {
    let mut alike = generator.scalars.clone();
    alike.retain(|new| {
        new.size == old.size
            && (new.is_float() == old.is_float() || (may_change_class && old.size > 0))
    });
    generator.pick(&alike)
}

fn members_to_array(generator: &mut Generator, site: Site) -> Option<()> {
    let record = struct_of(site.field)?;
    let scalar = scalar_of(&record.members[0])?;
    let mut slots = Vec::new();
    for member in &record.members {
        match member.ty {
            Type::Scalar { slot, .. }
                if scalar_of(member) == Some(scalar) && member.prefix.is_empty() =>
            {
                slots.push(slot);
            }
            _ => break,
        }
    }
    let replaced = ..slots.len();
    let array = Type::Several { slots, scalar, grouping: Grouping::Array };
    record.members.splice(replaced, [Field::new(generator.number(), array)]);
    Some(())
}

fn several_to_struct(generator: &mut Generator, site: Site) -> Option<()> {
    let Type::Several { slots, scalar, grouping } = site.field.ty.clone() else { return None };
    require(grouping != Grouping::Vector && !slots.is_empty())?;
    let members = slots.into_iter().map(|slot| Field::new(slot, Type::Scalar { slot, scalar }));
    site.field.ty = new_record(generator, false, members.collect());
    Some(())
}

fn group_members(generator: &mut Generator, site: Site) -> Option<()> {
    let record = struct_of(site.field)?;
    let count = generator.rng.usize(1..=record.members.len());
    let members = record.members.drain(..count).collect();
    let group = Field::new(generator.number(), new_record(generator, false, members));
    record.members.insert(0, Field { is_anonymous: true, ..group });
    Some(())
}

fn add_empty_member(generator: &mut Generator, site: Site) -> Option<()> {
    let is_named = !site.field.is_anonymous && !site.is_nested_tightly;
    let record = struct_of(site.field)?;
    let mut member = Field::new(generator.number(), new_record(generator, false, Vec::new()));
    if generator.setup.is_cxx {
        require(is_named)?;
        member.prefix = "[[no_unique_address]]";
    } else if generator.one_in(2) {
        let element = generator.pick(&[CHAR, FLOAT]);
        member.ty = generator.several(element, 0, Grouping::Array);
    }
    record.members.push(Field { role: Role::Alternative, ..member });
    Some(())
}

fn retype_alike(generator: &mut Generator, site: Site) -> Option<()> {
    let new = of_same_size(generator, scalar_of(site.field)?, false);
    set_scalar(generator, site, new)
}

fn retype(generator: &mut Generator, site: Site) -> Option<()> {
    let new = generator.scalar();
    set_scalar(generator, site, new)
}

fn set_scalar(generator: &Generator, site: Site, new: Scalar) -> Option<()> {
    let Type::Scalar { scalar, .. } = &mut site.field.ty else { return None };
    // Which member of a union the library reads is behaviour.
    require(!site.has_alternatives)?;
    // Whether a `bool` is sent other values than it may have is behaviour.
    let is_read_as_bool = new == BOOL || (*scalar == BOOL && site.is_read_by_program);
    // Neither side can spell the other's `char` if a flag changes its sign.
    let has_two_chars =
        generator.setup.old_flag != generator.setup.new_flag && [*scalar, new].contains(&CHAR);
    require(*scalar != new && !is_read_as_bool && !has_two_chars)?;
    *scalar = new;
    Some(())
}

fn change_bit_field(generator: &mut Generator, site: Site) -> Option<()> {
    let Type::BitField { is_signed, width, .. } = &mut site.field.ty else { return None };
    if generator.one_in(2) {
        *is_signed = !*is_signed;
    } else {
        *width += generator.rng.u32(1..=5);
    }
    Some(())
}

fn rename(generator: &mut Generator, site: Site) -> Option<()> {
    require(generator.one_in(8))?;
    site.field.name = generator.number();
    Some(())
}

fn add_member(generator: &mut Generator, site: Site) -> Option<()> {
    require(!site.field.is_anonymous)?;
    let record = struct_of(site.field)?;
    let scalar =
        if generator.one_in(2) { generator.pick(&[CHAR, SHORT, INT]) } else { generator.scalar() };
    let end = record.members.len();
    let index = if generator.one_in(2) { end } else { generator.rng.usize(..=end) };
    // In the place of a reserved member it would be a use of that.
    require(record.members.get(index).is_none_or(|next| next.role != Role::Reserved))?;
    record.members.insert(index, Field { role: Role::Added, ..generator.field_of(scalar) });
    Some(())
}

/// A program would not notice that the library ignores a member.
fn remove_member(generator: &mut Generator, site: Site) -> Option<()> {
    let record = struct_of(site.field)?;
    let index = generator.rng.usize(..record.members.len());
    let used = record.members.iter().filter(|member| member.role == Role::Used).count();
    require(site.is_read_by_program && used > 1 && record.members[index].role == Role::Used)?;
    record.members.remove(index);
    Some(())
}

fn swap_members(generator: &mut Generator, site: Site) -> Option<()> {
    let members = &mut struct_of(site.field)?.members;
    let index = generator.rng.usize(..members.len());
    require(members.get(index..index + 2)?.iter().all(|member| member.role == Role::Used))?;
    members.swap(index, index + 1);
    Some(())
}

fn use_reserved(generator: &mut Generator, site: Site) -> Option<()> {
    let members = &mut struct_of(site.field)?.members;
    let index = members.iter().position(|member| {
        member.role == Role::Reserved && matches!(member.ty, Type::Scalar { scalar: INT, .. })
    })?;
    let scalar = generator.pick(&[SHORT, INT, FLOAT]);
    // It is not to slide into the padding before it.
    let prefix = "__attribute__((aligned(4)))";
    members[index] = Field { role: Role::FromReserved, prefix, ..generator.field_of(scalar) };
    if scalar == SHORT {
        members.insert(index + 1, Field { role: Role::Reserved, ..generator.field_of(SHORT) });
    }
    Some(())
}

fn add_alternative(generator: &mut Generator, site: Site) -> Option<()> {
    let record = site.field.record().filter(|record| record.is_union)?;
    let alternative = alternative_to(generator, &record.members[0]);
    record.members.push(alternative);
    Some(())
}

/// A function cannot look at the address of its result, so no run would show the harm there.
fn raise_alignment(generator: &mut Generator, site: Site) -> Option<()> {
    require(!site.field.is_anonymous && site.field.prefix.is_empty() && !site.is_in_result)?;
    match &mut site.field.ty {
        Type::Record(_) if site.is_member && !generator.setup.is_cxx && generator.one_in(2) => {
            site.field.prefix = "_Atomic";
        }
        // For these machines, gcc leaves a smaller alignment out of the debug info.
        Type::Record(record) if matches!(generator.setup.machine.name, "armhf" | "riscv64") => {
            record.attribute = "__attribute__((aligned(32)))";
        }
        Type::Record(record) => record.attribute = generator.pick(&ALIGNMENTS),
        Type::Scalar { .. } if site.is_member => site.field.prefix = generator.pick(&ALIGNMENTS),
        _ => return None,
    }
    Some(())
}

/// That moves no member, and several machines then start the struct at an even register.
fn align_first_member(generator: &mut Generator, site: Site) -> Option<()> {
    require(!site.is_member && !site.is_in_result)?;
    let first = &mut struct_of(site.field)?.members[0];
    scalar_of(first)?;
    first.prefix = ALIGNMENTS[usize::from(generator.setup.is_64_bit())];
    Some(())
}

const ALIGNMENTS: [&str; 2] = ["__attribute__((aligned(8)))", "__attribute__((aligned(16)))"];

/// Debug info shows packing only where it moves a member.
fn pack(_: &mut Generator, site: Site) -> Option<()> {
    let record = struct_of(site.field)?;
    let [first, second, ..] = &record.members[..] else { return None };
    let is_visible = scalar_of(first)?.size == 1 && scalar_of(second)?.size != 1;
    require(is_visible && second.prefix.is_empty() && scalar_of(second)?.kind != Kind::Int128)?;
    record.attribute = "__attribute__((packed))";
    Some(())
}

fn change_class(generator: &mut Generator, site: Site) -> Option<()> {
    require(generator.setup.is_cxx && !site.is_member)?;
    let record = struct_of(site.field)?;
    match generator.rng.u8(..3) {
        0 => record.has_destructor = true,
        1 => record.has_empty_base = true,
        _ if clang_overlooks_base(generator, record) => return None,
        _ => record.inherits_members = true,
    }
    Some(())
}

/// Older versions of clang do not flatten a base on RISC-V, and do not count its alignment on Arm.
fn clang_overlooks_base(generator: &Generator, record: &Record) -> bool {
    let mut sizes = record.members.iter().map(|member| scalar_of(member).map(|scalar| scalar.size));
    match generator.setup.machine.name {
        "riscv64" => true,
        "armhf" | "aarch64" => !sizes.all(|size| matches!(size, Some(1..=4))),
        _ => false,
    }
}

/// Debug info has no names for the parameters of a callback, so only its last one can be told.
fn editable_parameters(function: &Function) -> Option<std::ops::Range<usize>> {
    require(!function.is_variadic)?;
    let count = function.parameters.len();
    Some(if function.is_callback { count.saturating_sub(1) } else { 0 }..count)
}

fn add_parameter(generator: &mut Generator, function: &mut Function) -> Option<()> {
    let range = editable_parameters(function)?;
    let index = if function.is_callback { range.end } else { generator.rng.usize(..=range.end) };
    let parameter = generator.value();
    function.parameters.insert(index, parameter);
    Some(())
}

fn drop_parameter(generator: &mut Generator, function: &mut Function) -> Option<()> {
    let range = editable_parameters(function).filter(|range| !range.is_empty())?;
    let index = if generator.one_in(2) { range.end - 1 } else { generator.rng.usize(range) };
    // Not to write through a pointer any more is behaviour.
    require(!function.parameters[index].is_pointer)?;
    function.parameters.remove(index);
    Some(())
}

fn swap_parameters(generator: &mut Generator, function: &mut Function) -> Option<()> {
    let range = editable_parameters(function).filter(|range| range.len() > 1)?;
    let index = generator.rng.usize(range.start..range.end - 1);
    function.parameters.swap(index, index + 1);
    Some(())
}

fn toggle_result(generator: &mut Generator, function: &mut Function) -> Option<()> {
    if function.result.take().is_none() {
        function.result = Some(generator.value());
    }
    Some(())
}

fn toggle_ellipsis(_: &mut Generator, function: &mut Function) -> Option<()> {
    require(function.is_variadic || scalar_of(function.parameters.last()?) == Some(INT))?;
    function.is_variadic = !function.is_variadic;
    Some(())
}
