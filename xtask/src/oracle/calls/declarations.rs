//! A generated function and its types, as a header declares them.

use std::fmt::Write;

use super::model::{Field, Function, Grouping, Record, Role, Type};

/// Writes the names of one interface, which all start with its prefix.
#[derive(Clone, Copy)]
pub struct Names<'a>(pub &'a str);

impl Names<'_> {
    pub fn header(self, function: &Function, out: &mut String) {
        for field in function.fields() {
            self.define(&field.ty, false, out);
        }
        let prefix = self.0;
        let _ = if function.is_callback {
            let callback = self.signature(function, "(*callback)");
            writeln!(out, "EXPORT void {prefix}_drive({callback});")
        } else {
            writeln!(out, "EXPORT {};", self.signature(function, &format!("{prefix}_call")))
        };
    }

    pub fn signature(self, function: &Function, name: &str) -> String {
        let mut parameters = Vec::new();
        for parameter in &function.parameters {
            let star = if parameter.is_pointer { "*" } else { "" };
            parameters.push(format!(
                "{} {star}{}",
                self.of_type(&parameter.ty),
                name_of(parameter)
            ));
        }
        if function.is_variadic {
            parameters.push("...".to_owned());
        } else if parameters.is_empty() {
            parameters.push("void".to_owned());
        }
        let result = function.result.as_ref().map(|result| self.of_type(&result.ty));
        format!("{} {name}({})", result.as_deref().unwrap_or("void"), parameters.join(", "))
    }

    /// Of an array, this is the type of its elements.
    pub fn of_type(self, ty: &Type) -> String {
        match ty {
            Type::Scalar { scalar, .. } => scalar.name.to_owned(),
            Type::BitField { is_signed: true, .. } => "int".to_owned(),
            Type::BitField { is_signed: false, .. } => "unsigned".to_owned(),
            Type::Several { scalar, slots, grouping } => match grouping {
                Grouping::Array => scalar.name.to_owned(),
                Grouping::Complex => format!("_Complex {}", scalar.name),
                Grouping::Vector => format!("{}_vector{}", self.0, slots[0]),
            },
            Type::Record(record) => self.of_record(record),
        }
    }

    pub fn of_record(self, record: &Record) -> String {
        format!("{} {}_record{}", keyword(record), self.0, record.tag)
    }

    /// Defines a type after those within it. An anonymous one is defined where it stands.
    fn define(self, ty: &Type, is_anonymous: bool, out: &mut String) {
        if let Type::Several { scalar, slots, grouping: Grouping::Vector } = ty {
            let size = slots.len() * usize::from(scalar.size);
            let name = self.of_type(ty);
            let _ = writeln!(
                out,
                "typedef {} {name} __attribute__((vector_size({size})));",
                scalar.name
            );
        }
        let Type::Record(record) = ty else { return };
        for member in &record.members {
            self.define(&member.ty, member.is_anonymous, out);
        }
        if is_anonymous {
            return;
        }
        let name = format!("{}_record{}", self.0, record.tag);
        let mut body = self.members(record);
        let mut bases = Vec::new();
        if record.has_empty_base {
            let _ = writeln!(out, "struct {name}_tag {{}};");
            bases.push(format!("{name}_tag"));
        }
        if record.inherits_members {
            let _ = writeln!(out, "struct {name}_base {{{} }};", std::mem::take(&mut body));
            bases.push(format!("{name}_base"));
        }
        if record.has_destructor {
            let _ = write!(body, " ~{name}() {{}}");
        }
        let bases =
            if bases.is_empty() { String::new() } else { format!(" : {}", bases.join(", ")) };
        let _ = writeln!(out, "{} {name}{bases} {{{body} }}{};", keyword(record), record.attribute);
    }

    fn members(self, record: &Record) -> String {
        let mut text = String::new();
        for member in &record.members {
            let (ty, name) = (self.of_type(&member.ty), name_of(member));
            let declaration = match &member.ty {
                Type::Record(inner) if member.is_anonymous => {
                    format!("{} {{{} }}{}", keyword(inner), self.members(inner), inner.attribute)
                }
                Type::BitField { width, .. } => format!("{ty} {name} : {width}"),
                Type::Several { slots, grouping: Grouping::Array, .. } => {
                    format!("{ty} {name}[{}]", slots.len())
                }
                _ => format!("{ty} {name}"),
            };
            let _ = write!(text, " {};", format!("{} {declaration}", member.prefix).trim_start());
        }
        text
    }
}

pub fn name_of(field: &Field) -> String {
    let stem = if field.role == Role::Reserved { "reserved" } else { "m" };
    format!("{stem}{}", field.name)
}

fn keyword(record: &Record) -> &'static str {
    if record.is_union { "union" } else { "struct" }
}
