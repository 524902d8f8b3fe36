//! Random structs and unions passed by value, on which the compiler is the judge of how many
//! registers of each kind they take. `SYMGATE_PAIRS` sets how many are tried.

use std::collections::BTreeMap;
use std::ops::Range;

use fastrand::Rng;
use serde_json::Value;

use crate::fixtures::random_count;
use crate::support::sandbox::Sandbox;
use crate::support::tools::{have, skip};

/// How many types go into one library.
const BATCH: usize = 300;

/// Declarations of members, with `@` for the name. Some stand twice, to be picked more often.
const MEMBERS: [&str; 16] = [
    "char @",
    "short @",
    "int @",
    "long @",
    "float @",
    "float @",
    "double @",
    "double @",
    "long double @",
    "_Complex float @",
    "_Complex double @",
    "unsigned @ : 13",
    "float @[2]",
    "char @[16]",
    "int __attribute__((vector_size(8))) @",
    "float __attribute__((vector_size(16))) @",
];

/// The marks 77 and 88 follow the value, so the registers in which they arrive tell how many it
/// took. A result in memory takes the first integer register for its address.
const SPIES: &str = r#"
#include <stdio.h>
void passed(long a, long b, long c, double x, double y, double z) {
    printf("%d %d", a == 77 ? 0 : b == 77 ? 1 : 2, x == 88 ? 0 : y == 88 ? 1 : 2);
}
long returned(long a) { puts(a == 77 ? " direct" : " by address"); return a; }
"#;

/// Random types, and how symgate says that each travels. In t.h, the type of index N is `pN` as
/// the parameter of `fN`, and `rN` as the result of `gN`.
struct Batch {
    sandbox: Sandbox,
    types: Vec<String>,
    /// As JSON gives it, by the names `pN` and `rN`, without those that travel in memory.
    passing: BTreeMap<String, Value>,
}

#[derive(Debug, PartialEq)]
struct Registers {
    integer: usize,
    floating: usize,
}

#[test]
fn on_x86_64_as_a_spy_sees_them_arrive() {
    if !cfg!(target_arch = "x86_64") {
        return skip("an x86-64 machine");
    }
    for seed in seeds() {
        let batch = Batch::new(seed, "${CC:-cc}");
        batch.sandbox.write("spies.c", SPIES).write("app.c", program_that_calls_the_spies());
        let printed = batch.sandbox.sh("${CC:-cc} -w -O1 app.c spies.c -o app; ./app").out;
        assert_eq!(printed.lines().count(), BATCH);

        for (index, seen) in printed.lines().enumerate() {
            let Registers { integer, floating } = batch.registers(index);
            let result = if batch.is_returned_directly(index) { "direct" } else { "by address" };
            assert_eq!(format!("{integer} {floating} {result}"), seen, "{}", batch.types[index]);
        }
    }
}

#[test]
fn on_aarch64_as_clang_lowers_them() {
    const CLANG: &str = "clang --target=aarch64-linux-gnu -nostdlib -fuse-ld=lld";

    if !have(&["clang", "ld.lld"]) {
        return;
    }
    for seed in seeds() {
        let batch = Batch::new(seed, CLANG);
        let code = batch.sandbox.sh(&format!("{CLANG} -w -S -emit-llvm t.c -o -")).out;
        for (index, definition) in batch.types.iter().enumerate() {
            let (_, parameter) = code.split_once(&format!("@f{index}(")).unwrap();
            assert_eq!(batch.registers(index), registers_of_llvm_type(parameter), "{definition}");
        }
    }
}

fn seeds() -> Range<u64> {
    0..random_count(BATCH).div_ceil(BATCH) as u64
}

/// Calls the spies as if they took and returned each of the types.
fn program_that_calls_the_spies() -> String {
    let mut text = r#"
        #include "t.h"
        void passed(), returned(), (*volatile pass)() = passed, (*volatile give)() = returned;
        int main() {
    "#
    .to_owned();
    for index in 0..BATCH {
        // The caller of a `long double` function pops the x87 stack, on which the spy put nothing.
        text += &format!(
            r#"static p{index} v{index};
            ((void (*)(p{index}, long, double))pass)(v{index}, 77, 88);
            v{index} = ((p{index} (*)(long))give)(77);
            __asm__("fninit");
            "#
        );
    }
    text + "}"
}

/// The registers for the LLVM type with which a text starts.
fn registers_of_llvm_type(text: &str) -> Registers {
    if text.starts_with("i64") {
        return Registers { integer: 1, floating: 0 };
    }
    if text.starts_with("i128") || text.starts_with("[2 x i64]") {
        return Registers { integer: 2, floating: 0 };
    }
    // Any other array is a homogeneous aggregate, with a register for each element.
    if let Some(array) = text.strip_prefix('[') {
        let (length, _) = array.split_once(' ').unwrap();
        return Registers { integer: 0, floating: length.parse().unwrap() };
    }
    Registers { integer: 0, floating: 0 }
}

impl Batch {
    fn new(seed: u64, compiler: &str) -> Self {
        let mut rng = Rng::with_seed(seed);
        let types: Vec<String> = (0..BATCH).map(|_| random_type(&mut rng)).collect();

        // What was in memory before is reported with wherever else it goes now.
        let types_in_memory = vec!["struct { char large[999]; }".to_owned(); BATCH];
        let sandbox = Sandbox::empty();
        build_library(&sandbox, compiler, "old", &types_in_memory);
        build_library(&sandbox, compiler, "new", &types);

        let mut passing = BTreeMap::new();
        for finding in sandbox.run("symgate diff old.so new.so --format json").findings() {
            let subject = finding["subject"].as_str().unwrap();
            let name = subject.rsplit(' ').next().unwrap();
            for difference in finding["change_data"]["differences"].as_array().unwrap() {
                if ["passed-differently", "returned-differently"]
                    .contains(&difference["kind"].as_str().unwrap())
                {
                    passing.insert(name.to_owned(), difference["new"].clone());
                }
            }
        }
        Self { sandbox, types, passing }
    }

    fn registers(&self, index: usize) -> Registers {
        let passing = self.passing.get(&format!("p{index}")).cloned().unwrap_or_default();
        let registers = passing["registers"].as_array().cloned().unwrap_or_default();
        let integer = registers.iter().filter(|register| *register == "integer").count();
        Registers { integer, floating: registers.len() - integer }
    }

    fn is_returned_directly(&self, index: usize) -> bool {
        self.passing.contains_key(&format!("r{index}"))
    }
}

fn build_library(sandbox: &Sandbox, compiler: &str, side: &str, types: &[String]) {
    let mut header = String::new();
    for (index, definition) in types.iter().enumerate() {
        header += &format!("typedef {definition} p{index}; void f{index}(p{index} v) {{}}\n");
        header += &format!("typedef {definition} r{index}; r{index} g{index}() {{}}\n");
    }
    sandbox.write("t.h", header).write("t.c", "#include \"t.h\"");
    sandbox.sh(&format!("CC=\"{compiler}\" so {side} t.c"));
}

fn random_type(rng: &mut Rng) -> String {
    let keyword = ["struct", "union"][rng.usize(..2)];
    format!("{keyword} {}", random_body(rng, 1))
}

/// The braces of a struct or union, with structs nested in them to at most this depth.
fn random_body(rng: &mut Rng, depth: usize) -> String {
    let mut members = String::new();
    for index in 0..rng.usize(1..4) {
        let name = format!("m{index}");
        if depth > 0 && rng.u8(..4) == 0 {
            members += &format!("struct {} {name};", random_body(rng, depth - 1));
        } else {
            members += &MEMBERS[rng.usize(..MEMBERS.len())].replace('@', &name);
            members += ";";
        }
    }
    let attribute = if rng.u8(..6) == 0 { " __attribute__((packed))" } else { "" };
    format!("{{ {members} }}{attribute}")
}
