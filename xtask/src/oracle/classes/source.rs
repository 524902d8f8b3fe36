//! The code for a generated hierarchy. The program uses an object of the library's, and hands the
//! library one of a class that it derives itself.

use std::fmt::Write;

use super::model::{Class, Hierarchy, Member};
use crate::oracle::sample::Sources;

/// What the program's overrides add to a method's number.
const OVERRIDDEN: u32 = 1000;

pub fn write(prefix: &str, old: &Hierarchy, new: &Hierarchy, out: &mut Sources) {
    let old = Version { prefix, hierarchy: old, first: old };
    let new = Version { hierarchy: new, ..old };
    old.header(&mut out.old_header);
    new.header(&mut out.new_header);
    old.library(&mut out.old_library);
    new.library(&mut out.new_library);
    old.program(&mut out.program);
}

#[derive(Clone, Copy)]
struct Version<'a> {
    prefix: &'a str,
    hierarchy: &'a Hierarchy,
    /// The version that the program was written for.
    first: &'a Hierarchy,
}

impl Version<'_> {
    fn name(&self, class: &Class) -> String {
        format!("{}_class{}", self.prefix, class.name)
    }

    /// The classes that the program knows. It uses each by itself, and derives from it.
    fn known_classes(&self) -> impl Iterator<Item = &Class> {
        let classes = self.hierarchy.classes.iter();
        classes.filter(|class| self.first.classes.iter().any(|first| first.name == class.name))
    }

    /// The class with its bases.
    fn parts<'c>(&'c self, class: &'c Class) -> &'c [Class] {
        let classes = &self.hierarchy.classes;
        let is_derived = classes.last().is_some_and(|last| last.name == class.name);
        if is_derived { classes } else { std::slice::from_ref(class) }
    }

    fn header(&self, out: &mut String) {
        let classes = &self.hierarchy.classes;
        let mut bases = Vec::new();
        for (index, class) in classes.iter().enumerate() {
            let name = self.name(class);
            let _ = write!(out, "struct {name}");
            if index + 1 == classes.len() && !bases.is_empty() {
                let _ = write!(out, " : {}", bases.join(", "));
            }
            let _ = write!(out, " {{ {name}();");
            for member in &class.members {
                let _ = write!(out, " {} m{};", member.ty, member.name);
            }
            for method in &class.methods {
                let keyword = if method.is_virtual { "virtual " } else { "" };
                let _ = write!(out, " {keyword}int f{}();", method.name);
            }
            out.push_str(" };\n");
            bases.push(if class.is_virtual_base { format!("virtual {name}") } else { name });
        }
        for name in self.known_classes().map(|class| self.name(class)) {
            let _ = writeln!(out, "EXPORT {name} *{name}_make();");
            let _ = writeln!(out, "EXPORT void {name}_drive({name} *object);");
        }
    }

    fn library(&self, out: &mut String) {
        for class in &self.hierarchy.classes {
            let name = self.name(class);
            let _ = write!(out, "{name}::{name}() {{");
            for member in &class.members {
                let _ = write!(out, " m{} = {};", member.name, value_of(member));
            }
            out.push_str(" }\n");
            for method in &class.methods {
                let _ = writeln!(out, "int {name}::f{0}() {{ return {0}; }}", method.name);
            }
        }
        for class in self.known_classes() {
            let name = self.name(class);
            let _ = writeln!(out, "static {name} {name}_object;");
            let _ = writeln!(out, "{name} *{name}_make() {{ return &{name}_object; }}");
            let _ = writeln!(out, "void {name}_drive({name} *object) {{");
            let _ = writeln!(out, "    expect_aligned(object, alignof({name}));");
            self.check_object(class, OVERRIDDEN, out);
            out.push_str("}\n");
        }
    }

    fn program(&self, out: &mut String) {
        let mut run = format!("static void {}_run(void) {{\n", self.prefix);
        for class in self.known_classes() {
            let name = self.name(class);
            let own = format!("{name}_own");
            let _ = writeln!(out, "struct {own} : {name} {{");
            out.push_str("    void *operator new(__SIZE_TYPE__, void *place) { return place; }\n");
            out.push_str("    char own[8] = {};\n    virtual int own_function() { return -1; }\n");
            for method in self.parts(class).iter().flat_map(|part| &part.methods) {
                let result = method.name + OVERRIDDEN;
                let _ = writeln!(out, "    int f{}() {{ return {result}; }}", method.name);
            }
            let _ = writeln!(out, "}};\nstatic void {name}_use(void) {{");
            let _ = writeln!(out, "    {name} *object = {name}_make();");
            self.check_object(class, 0, out);
            let place = format!("allocate(sizeof({own}), alignof({own}))");
            let _ = writeln!(out, "    {name}_drive(new ({place}) {own});\n}}");
            let _ = writeln!(run, "    {name}_use();");
        }
        let _ = writeln!(out, "{run}}}");
    }

    /// `added` is what the methods of the first version return beyond their numbers.
    fn check_object(&self, class: &Class, added: u32, out: &mut String) {
        for part in self.parts(class) {
            for member in &part.members {
                let _ =
                    writeln!(out, "    expect(object->m{} == {});", member.name, value_of(member));
            }
            for method in &part.methods {
                let is_in_first = self.first.methods().any(|first| first.name == method.name);
                let result = method.name + if is_in_first { added } else { 0 };
                let _ = writeln!(out, "    expect(object->f{}() == {result});", method.name);
            }
        }
    }
}

/// It fills the member, and differs for each type.
fn value_of(member: &Member) -> String {
    let number = member.value + member.ty.len() as u32 * 20;
    format!("({})(0x0101010101010101ull * {number})", member.ty)
}
