//! The code that implements a generated function, and the code that calls it.

use std::fmt::Write;

use super::declarations::{Names, name_of};
use super::model::{Field, Function, Type};
use super::scalars::Kind;
use super::slots::{Message, Statements};
use crate::oracle::sample::Sources;

pub fn write(prefix: &str, old: &Function, new: &Function, out: &mut Sources) {
    let names = Names(prefix);
    names.header(old, &mut out.old_header);
    names.header(new, &mut out.new_header);
    let old = Version { names, function: old, statements: Statements::new(names, new) };
    let new = Version { names, function: new, statements: Statements::new(names, old.function) };
    old.library(&mut out.old_library);
    new.library(&mut out.new_library);
    old.program(&mut out.program);
}

struct Version<'a> {
    names: Names<'a>,
    function: &'a Function,
    statements: Statements<'a>,
}

impl Version<'_> {
    fn library(&self, out: &mut String) {
        let prefix = self.names.0;
        if self.function.is_callback {
            let callback = self.names.signature(self.function, "(*callback)");
            let _ = writeln!(out, "void {prefix}_drive({callback}) {{");
            self.call("callback", out);
            out.push_str("}\n");
        } else {
            self.implement(&format!("{prefix}_call"), out);
        }
    }

    fn program(&self, out: &mut String) {
        let prefix = self.names.0;
        if self.function.is_callback {
            self.implement(&format!("{prefix}_callback"), out);
        }
        let _ = writeln!(out, "static void {prefix}_run(void) {{");
        for field in self.function.fields() {
            self.tell_sizes(field, out);
        }
        if self.function.is_callback {
            let _ = writeln!(out, "    {prefix}_drive({prefix}_callback);");
        } else {
            self.call(&format!("{prefix}_call"), out);
        }
        out.push_str("}\n");
    }

    fn tell_sizes(&self, field: &Field, out: &mut String) {
        let Type::Record(record) = &field.ty else { return };
        if !field.is_anonymous {
            let ty = self.names.of_record(record);
            let _ = writeln!(out, "    *size_in_program({}) = sizeof({ty});", record.tag);
        }
        for member in &record.members {
            self.tell_sizes(member, out);
        }
    }

    fn implement(&self, name: &str, out: &mut String) {
        let function = self.function;
        let _ = writeln!(out, "{} {{", self.names.signature(function, name));
        for parameter in &function.parameters {
            let name = name_of(parameter);
            if parameter.is_pointer {
                let ty = self.names.of_type(&parameter.ty);
                let _ = writeln!(out, "    expect_aligned({name}, __alignof__({ty}));");
                self.statements.check(parameter, &format!("(*{name})"), Message::First, out);
                let _ = writeln!(out, "    fill({name}, sizeof *{name});");
                self.statements.send(parameter, &format!("(*{name})"), Message::Reply, out);
            } else {
                self.statements.check(parameter, &name, Message::First, out);
            }
        }
        if let (true, Some(last)) = (function.is_variadic, function.parameters.last()) {
            let _ = writeln!(out, "    va_list rest;\n    va_start(rest, {});", name_of(last));
            out.push_str("    expect(va_arg(rest, int) == -1234567);\n");
            out.push_str("    expect(va_arg(rest, double) == 76.5);\n    va_end(rest);\n");
        }
        if let Some(result) = &function.result {
            let value = self.prepare(result, out);
            let _ = writeln!(out, "    scrub();\n    return {value};");
        }
        out.push_str("}\n");
    }

    fn call(&self, callee: &str, out: &mut String) {
        let function = self.function;
        let mut arguments = Vec::new();
        for parameter in &function.parameters {
            arguments.push(self.prepare(parameter, out));
        }
        if function.is_variadic {
            arguments.push("-1234567, 76.5".to_owned());
        }
        let call = format!("{callee}({})", arguments.join(", "));
        out.push_str("    scrub();\n");
        if let Some(result) = &function.result {
            let ty = self.names.of_type(&result.ty);
            let mut value = "result";
            if matches!(result.ty, Type::Record(_)) {
                // One that has grown runs into the guard.
                let _ = writeln!(
                    out,
                    "    struct {{ {ty} value; char guard[64]; }} result = {{ {call} }};"
                );
                out.push_str("    expect_zeros(result.guard, sizeof result.guard);\n");
                value = "result.value";
            } else {
                let _ = writeln!(out, "    {ty} result = {call};");
            }
            self.statements.check(result, value, Message::First, out);
        } else {
            let _ = writeln!(out, "    {call};");
        }
        for parameter in function.parameters.iter().filter(|parameter| parameter.is_pointer) {
            self.statements.check(
                parameter,
                &format!("(*{}_sent)", name_of(parameter)),
                Message::Reply,
                out,
            );
        }
    }

    /// Puts a value into memory, and returns the expression that sends it.
    fn prepare(&self, field: &Field, out: &mut String) -> String {
        let name = format!("{}_sent", name_of(field));
        // Cut from a wider number, an integer leaves junk in its register if it may.
        if let Type::Scalar { slot, scalar } = field.ty
            && scalar.kind == Kind::Integer
        {
            let _ = writeln!(out, "    volatile long long {name} = {};", scalar.constant(slot));
            return scalar.convert(&name);
        }
        let ty = self.names.of_type(&field.ty);
        let _ =
            writeln!(out, "    {ty} *{name} = ({ty} *)allocate(sizeof({ty}), __alignof__({ty}));");
        self.statements.send(field, &format!("(*{name})"), Message::First, out);
        if field.is_pointer { name } else { format!("*{name}") }
    }
}
