//! Random pairs of C structs and signatures, on which the compiler is the judge.
//!
//! For a struct it reports size, alignment, and each member's bits and kind. For a signature, the
//! old caller runs against the new function, which reports what arrived. `SYMGATE_PAIRS` sets
//! how many pairs are tried.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::fixtures::random_count;
use crate::support::sandbox::Sandbox;

/// How many cases go into one library.
const BATCH: usize = 100;

const SCALARS: [Scalar; 7] = [
    Scalar { name: "signed char", synonym: "int8_t" },
    Scalar { name: "short", synonym: "int16_t" },
    Scalar { name: "int", synonym: "int32_t" },
    Scalar { name: "long", synonym: "long long" },
    Scalar { name: "float", synonym: "real32" },
    Scalar { name: "double", synonym: "real64" },
    Scalar { name: "long double", synonym: "widest" },
];

const HEADER_START: &str = "
#include <stdint.h>
#include <stdio.h>
#include <string.h>
typedef float real32;
typedef double real64;
typedef long double widest;
";

const SOURCE_START: &str = r#"
#include "t.h"
static void print_set_bytes(void *p, size_t n) {
    for (size_t i = 0; i < n; i++)
        if (((char *)p)[i]) printf(" %zu:%x", i, ((unsigned char *)p)[i]);
    puts("");
}
"#;

/// A struct `sN` and a function `callN`, where N is the index.
#[derive(Clone)]
struct Case {
    index: usize,
    members: Vec<Value>,
    attribute: &'static str,
    parameters: Vec<Value>,
}

/// A member or a parameter `mN`, where N is the number.
#[derive(Clone)]
struct Value {
    number: usize,
    scalar: Scalar,
    uses_synonym: bool,
    form: Form,
}

/// A type, with another name for the same representation.
#[derive(Clone, Copy)]
struct Scalar {
    name: &'static str,
    synonym: &'static str,
}

#[derive(Clone, Copy)]
enum Form {
    Plain,
    Array { length: usize },
    BitField { width: usize },
}

/// The lines `SUBJECT|FACT` that the old program prints on one of the libraries.
struct Facts(BTreeSet<String>);

#[test]
fn symgate_agrees_with_the_compiler() {
    let pairs = random_count(2 * BATCH);
    let mut breaks = 0;
    for seed in 0..pairs / BATCH {
        breaks += compare_batch(seed as u64);
    }
    println!("{pairs} pairs of structs and {pairs} of signatures agree; {breaks} of them break");
    // Agreement would say little if nearly all of the changes broke, or nearly none.
    assert!(breaks > pairs / 2 && breaks < pairs * 3 / 2);
}

/// Asserts that symgate reports exactly the breaks that the program sees, and returns their number.
fn compare_batch(seed: u64) -> usize {
    let mut rng = Rng::with_seed(seed);
    let old_cases: Vec<Case> = (0..BATCH).map(|index| Case::random(&mut rng, index)).collect();
    let new_cases: Vec<Case> = old_cases.iter().map(|case| case.mutated(&mut rng)).collect();

    let sandbox = Sandbox::empty();
    build_library(&sandbox, "old", &old_cases);
    build_program(&sandbox, &old_cases);
    build_library(&sandbox, "new", &new_cases);
    let old_facts = Facts::observe(&sandbox, "old");
    let new_facts = Facts::observe(&sandbox, "new");

    let expected = observed_breaks(&old_facts, &new_facts, &new_cases);
    let reported = reported_breaks(&sandbox);
    if let Some(subject) = reported.symmetric_difference(&expected).next() {
        let index: usize = subject.trim_start_matches(|c: char| !c.is_numeric()).parse().unwrap();
        panic!(
            "seed {seed}, {subject}, reported: {}\n{}{}",
            reported.contains(subject),
            old_cases[index].declarations(),
            new_cases[index].declarations()
        );
    }
    reported.len()
}

fn build_library(sandbox: &Sandbox, side: &str, cases: &[Case]) {
    let mut header = HEADER_START.to_owned();
    let mut source = SOURCE_START.to_owned();
    for case in cases {
        header += &case.declarations();
        source += &case.show_function();
        source += &case.call_function();
    }
    sandbox.write("t.h", header).write("t.c", source);
    sandbox.sh(&format!("so {side} -O0 t.c"));
}

/// Builds `app` against the old library, whose header has to be the current one.
fn build_program(sandbox: &Sandbox, cases: &[Case]) {
    let calls: String = cases.iter().map(Case::calls).collect();
    sandbox.write("app.c", format!("#include \"t.h\"\nint main() {{ {calls} }}"));
    sandbox.sh("cc -w app.c old.so -o app");
}

/// The subjects of which some fact no longer holds.
fn observed_breaks(old: &Facts, new: &Facts, new_cases: &[Case]) -> BTreeSet<String> {
    let mut subjects = BTreeSet::new();
    for lost in old.0.difference(&new.0) {
        let (subject, _) = lost.split_once('|').unwrap();
        if !subject.starts_with("align") {
            subjects.insert(subject.to_owned());
        }
    }
    for case in new_cases {
        let old_alignment = old.alignment(case.index);
        let new_alignment = new.alignment(case.index);
        // Packing that moves nothing leaves no trace in the debug info, and only loosens alignment.
        let loses_extended_alignment =
            new_alignment < old_alignment && old_alignment > 8 && case.attribute != "packed";
        if new_alignment > old_alignment || loses_extended_alignment {
            subjects.insert(format!("struct s{}", case.index));
        }
    }
    subjects
}

fn reported_breaks(sandbox: &Sandbox) -> BTreeSet<String> {
    let mut subjects = BTreeSet::new();
    for finding in sandbox.run("symgate diff old.so new.so --format json").findings() {
        if finding["level"] == "breaking" {
            subjects.insert(finding["subject"].as_str().unwrap().to_owned());
        }
    }
    subjects
}

impl Facts {
    fn observe(sandbox: &Sandbox, side: &str) -> Self {
        let printed = sandbox.sh(&format!("cp {side}.so libt.so.1; LD_LIBRARY_PATH=. ./app")).out;
        Self(printed.lines().map(str::to_owned).collect())
    }

    fn alignment(&self, index: usize) -> usize {
        let prefix = format!("align s{index}|");
        self.0.iter().find_map(|fact| fact.strip_prefix(&prefix)).unwrap().parse().unwrap()
    }
}

impl Case {
    fn random(rng: &mut Rng, index: usize) -> Self {
        let members = (0..rng.usize(2..7)).map(|n| Value::random_member(rng, n)).collect();
        let parameters = (0..rng.usize(1..5)).map(|n| Value::random_scalar(rng, n)).collect();
        Self { index, members, attribute: "", parameters }
    }

    /// A copy with one change to the struct, and perhaps one to the signature.
    fn mutated(&self, rng: &mut Rng) -> Self {
        const UNUSED_NUMBER: usize = 9;

        let mut new = self.clone();
        let member = rng.usize(..new.members.len());
        let other_member = rng.usize(..new.members.len());
        match rng.u8(..7) {
            0 => new.members[member] = Value::random_member(rng, member),
            1 => new.members.swap(member, other_member),
            2 => new.members.insert(member, Value::random_member(rng, UNUSED_NUMBER)),
            3 => {
                new.members.remove(member);
            }
            4 => new.attribute = ["aligned(4)", "aligned(8)", "aligned(32)"][rng.usize(..3)],
            5 => new.attribute = "packed",
            _ => new.members[member].uses_synonym = true,
        }
        let parameter = rng.usize(..new.parameters.len());
        match rng.u8(..3) {
            0 => new.parameters[parameter] = Value::random_scalar(rng, parameter),
            1 => new.parameters[parameter].uses_synonym = true,
            _ => {}
        }
        new
    }

    fn declarations(&self) -> String {
        let Self { index, attribute, .. } = self;
        let members: String = self.members.iter().map(|m| m.declaration() + "; ").collect();
        let definition = format!("struct __attribute__(({attribute})) s{index} {{ {members}}};");
        format!("{definition}\n{};\n", self.call_signature())
    }

    fn call_signature(&self) -> String {
        let parameters: Vec<String> = self.parameters.iter().map(Value::declaration).collect();
        format!("void call{}({})", self.index, parameters.join(", "))
    }

    /// A function that prints the struct's size and alignment, and the bits that each member sets.
    fn show_function(&self) -> String {
        let index = self.index;
        let mut text = format!(
            r#"void show{index}(struct s{index} *p) {{
                struct s{index} s;
                printf("struct s{index}|size %zu\n", sizeof s);
                printf("align s{index}|%zu\n", _Alignof(struct s{index}));
            "#
        );
        for member in &self.members {
            let name = member.name();
            let (first_element, length) = match member.form {
                Form::Array { length } => (format!("{name}[0]"), length),
                Form::Plain | Form::BitField { .. } => (name.clone(), 0),
            };
            text += &format!(
                r#"memset(&s, 0, sizeof s);
                s.{first_element} = -1;
                printf("struct s{index}|{name} x{length}");
                print_set_bytes(&s, sizeof s);
                "#
            );
        }
        text + "}\n"
    }

    /// A function that prints the size and the value of each argument that arrives.
    fn call_function(&self) -> String {
        let index = self.index;
        let mut text = self.call_signature() + " {\n";
        for parameter in &self.parameters {
            let name = parameter.name();
            text += &format!(
                r#"printf("call{index}|{name} %zu %Lg\n", sizeof {name}, (long double){name});"#
            );
        }
        text + "}\n"
    }

    /// The program's calls of both functions. Each argument has a negative value of its own.
    fn calls(&self) -> String {
        let index = self.index;
        let arguments: Vec<String> =
            self.parameters.iter().map(|parameter| format!("-{}", 3 + parameter.number)).collect();
        format!(
            "void show{index}(void *); show{index}(0); call{index}({});\n",
            arguments.join(", ")
        )
    }
}

impl Value {
    fn random_scalar(rng: &mut Rng, number: usize) -> Self {
        let scalar = SCALARS[rng.usize(..SCALARS.len())];
        Self { number, scalar, uses_synonym: false, form: Form::Plain }
    }

    fn random_member(rng: &mut Rng, number: usize) -> Self {
        let mut member = Self::random_scalar(rng, number);
        if member.scalar.name == "int" && rng.bool() {
            member.form = Form::BitField { width: rng.usize(2..20) };
        } else if rng.u8(..5) == 0 {
            member.form = Form::Array { length: rng.usize(2..4) };
        }
        member
    }

    fn name(&self) -> String {
        format!("m{}", self.number)
    }

    fn declaration(&self) -> String {
        let type_name = if self.uses_synonym { self.scalar.synonym } else { self.scalar.name };
        let name = self.name();
        match self.form {
            Form::Plain => format!("{type_name} {name}"),
            Form::Array { length } => format!("{type_name} {name}[{length}]"),
            Form::BitField { width } => format!("{type_name} {name} : {width}"),
        }
    }
}
