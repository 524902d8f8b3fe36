//! Random pairs of C structs and signatures, on which the compiler is the judge.
//!
//! For a struct it reports size, alignment, and each member's bits and kind. For a signature, the
//! old caller runs against the new function, which reports what arrived. `SYMGATE_PAIRS` sets
//! how many pairs are tried.

use std::collections::BTreeSet;
use std::fmt::Write;

use fastrand::Rng;

use crate::support::sandbox::Sandbox;

const BATCH: usize = 100;
/// Each scalar with another spelling of it.
const SCALARS: [[&str; 2]; 7] = [
    ["signed char", "int8_t"],
    ["short", "int16_t"],
    ["int", "int32_t"],
    ["long", "long long"],
    ["float", "real32"],
    ["double", "real64"],
    ["long double", "widest"],
];
const PRELUDE: &str = "#include <stdint.h>\n#include <stdio.h>\n#include <string.h>\n\
    typedef float real32; typedef double real64; typedef long double widest;\n";

#[derive(Clone)]
struct Value {
    name: usize,
    scalar: usize,
    spelling: usize,
    length: usize,
    width: usize,
}

#[derive(Clone)]
struct Case {
    members: Vec<Value>,
    attribute: &'static str,
    parameters: Vec<Value>,
}

impl Value {
    fn random(rng: &mut Rng, name: usize, is_member: bool) -> Self {
        let scalar = rng.usize(..SCALARS.len());
        let width = if is_member && scalar == 2 && rng.bool() { rng.usize(2..20) } else { 0 };
        let length = if is_member && width == 0 && rng.u8(..5) == 0 { rng.usize(2..4) } else { 0 };
        Self { name, scalar, spelling: 0, length, width }
    }

    fn ty(&self) -> &'static str {
        SCALARS[self.scalar][self.spelling]
    }

    fn declaration(&self) -> String {
        let suffix = match (self.length, self.width) {
            (0, 0) => String::new(),
            (0, width) => format!(" : {width}"),
            (length, _) => format!("[{length}]"),
        };
        format!("{} m{}{suffix}", self.ty(), self.name)
    }
}

impl Case {
    fn random(rng: &mut Rng) -> Self {
        let members = (0..rng.usize(2..7)).map(|name| Value::random(rng, name, true)).collect();
        let parameters = (0..rng.usize(1..5)).map(|name| Value::random(rng, name, false)).collect();
        Self { members, attribute: "", parameters }
    }

    fn mutated(&self, rng: &mut Rng) -> Self {
        let mut new = self.clone();
        let (member, other) = (rng.usize(..new.members.len()), rng.usize(..new.members.len()));
        match rng.u8(..7) {
            0 => new.members[member] = Value::random(rng, member, true),
            1 => new.members.swap(member, other),
            2 => new.members.insert(member, Value::random(rng, 9, true)),
            3 => drop(new.members.remove(member)),
            4 => new.attribute = ["aligned(4)", "aligned(8)", "aligned(32)"][rng.usize(..3)],
            5 => new.attribute = "packed",
            _ => new.members[member].spelling = 1,
        }
        let parameter = rng.usize(..new.parameters.len());
        match rng.u8(..3) {
            0 => new.parameters[parameter] = Value::random(rng, parameter, false),
            1 => new.parameters[parameter].spelling = 1,
            _ => {}
        }
        new
    }

    fn parameter_list(&self) -> String {
        self.parameters.iter().map(Value::declaration).collect::<Vec<_>>().join(", ")
    }

    fn header(&self, n: usize) -> String {
        let members: String =
            self.members.iter().map(|member| member.declaration() + "; ").collect();
        format!(
            "struct __attribute__(({})) s{n} {{ {members}}};\nvoid call{n}({});\n",
            self.attribute,
            self.parameter_list()
        )
    }

    /// Functions that print one line for each fact that programs depend on.
    fn source(&self, n: usize) -> String {
        let mut text = format!("void show{n}(struct s{n} *p) {{ struct s{n} s;\n");
        writeln!(text, "printf(\"struct s{n}|size %zu\\n\", sizeof s);").unwrap();
        for Value { name, length, .. } in &self.members {
            let first = format!("s.m{name}{}", if *length > 0 { "[0]" } else { "" });
            writeln!(text, "memset(&s, 0, sizeof s); {first} = -1; printf(\"struct s{n}|m{name} x{length}\"); dump(&s, sizeof s);").unwrap();
        }
        writeln!(
            text,
            "printf(\"align s{n}|%zu\\n\", _Alignof(struct s{n})); }}\nvoid call{n}({}) {{",
            self.parameter_list()
        )
        .unwrap();
        for Value { name, .. } in &self.parameters {
            writeln!(
                text,
                "printf(\"call{n}|m{name} %zu %Lg\\n\", sizeof m{name}, (long double)m{name});"
            )
            .unwrap();
        }
        text + "}\n"
    }
}

/// Builds one side, and returns what the old program prints on it.
fn observe(sandbox: &Sandbox, side: &str, cases: &[Case]) -> BTreeSet<String> {
    let each = |part: fn(&Case, usize) -> String| {
        cases.iter().enumerate().map(|(n, case)| part(case, n)).collect::<String>()
    };
    let dump = "static void dump(void *p, size_t n) { for (size_t i = 0; i < n; i++) \
        if (((char *)p)[i]) printf(\" %zu:%x\", i, ((unsigned char *)p)[i]); puts(\"\"); }\n";
    sandbox.write("t.h", PRELUDE.to_owned() + &each(Case::header));
    sandbox.write("t.c", format!("#include \"t.h\"\n{dump}{}", each(Case::source)));
    sandbox.sh(&format!("so {side} -O0 t.c; cp {side}.so libt.so.1"));
    if side == "old" {
        let calls = each(|case, n| {
            let arguments: Vec<String> =
                case.parameters.iter().map(|p| format!("-{}", 3 + p.name)).collect();
            format!("void show{n}(void *); show{n}(0); call{n}({});\n", arguments.join(", "))
        });
        sandbox
            .write("app.c", format!("#include \"t.h\"\nint main() {{ {calls} }}"))
            .sh("cc -w app.c libt.so.1 -o app");
    }
    sandbox.sh("LD_LIBRARY_PATH=. ./app").out.lines().map(str::to_owned).collect()
}

#[test]
fn symgate_agrees_with_the_compiler() {
    let pairs = std::env::var("SYMGATE_PAIRS").map_or(2 * BATCH, |number| number.parse().unwrap());
    let mut broken = 0;
    for seed in 0..pairs / BATCH {
        let (sandbox, mut rng) = (Sandbox::empty(), Rng::with_seed(seed as u64));
        let olds: Vec<Case> = (0..BATCH).map(|_| Case::random(&mut rng)).collect();
        let news: Vec<Case> = olds.iter().map(|case| case.mutated(&mut rng)).collect();
        let (old, new) = (observe(&sandbox, "old", &olds), observe(&sandbox, "new", &news));

        let alignment = |facts: &BTreeSet<String>, n: usize| -> usize {
            facts
                .iter()
                .find_map(|fact| fact.strip_prefix(&format!("align s{n}|")))
                .unwrap()
                .parse()
                .unwrap()
        };
        let lost = old.difference(&new).filter(|fact| !fact.starts_with("align"));
        let mut expected: BTreeSet<String> =
            lost.map(|fact| fact.split('|').next().unwrap().to_owned()).collect();
        // Packing that moves nothing leaves no trace in the debug info, and only loosens alignment.
        let is_realigned = |&n: &usize| {
            let (was, is) = (alignment(&old, n), alignment(&new, n));
            is > was || (is < was && was > 8 && news[n].attribute != "packed")
        };
        expected.extend((0..BATCH).filter(is_realigned).map(|n| format!("struct s{n}")));

        let report = sandbox.run("symgate diff old.so new.so --format json").json();
        let breaks = report["findings"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|finding| finding["level"] == "breaking");
        let found: BTreeSet<String> =
            breaks.map(|finding| finding["subject"].as_str().unwrap().to_owned()).collect();
        if let Some(subject) = found.symmetric_difference(&expected).next() {
            let n: usize =
                subject.trim_start_matches(|c: char| !c.is_ascii_digit()).parse().unwrap();
            panic!(
                "seed {seed}, {subject}, reported: {}\n{}{}",
                found.contains(subject),
                olds[n].header(n),
                news[n].header(n)
            );
        }
        broken += found.len();
    }
    println!("{pairs} pairs of structs and {pairs} of signatures agree; {broken} of them break");
    assert!(broken > pairs / 2 && broken < pairs * 3 / 2);
}
