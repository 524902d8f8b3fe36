//! Random structs and unions passed by value, on which the compiler is the judge of how many
//! registers of each kind they take. `SYMGATE_PAIRS` sets how many are tried.

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::support::sandbox::Sandbox;
use crate::support::tools::{have, skip};

const BATCH: usize = 300;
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

/// The marks follow the value, so the registers in which they arrive tell how many it took.
const SPIES: &str = r#"
#include <stdio.h>
void passed(long a, long b, long c, double x, double y, double z) {
    printf("%d %d", a == 77 ? 0 : b == 77 ? 1 : 2, x == 88 ? 0 : y == 88 ? 1 : 2);
}
long returned(long a) { puts(a == 77 ? " direct" : " by address"); return a; }
"#;

/// Types that are passed as `pN` and returned as `rN`, and how symgate says that each travels.
struct Batch {
    sandbox: Sandbox,
    types: Vec<String>,
    /// Without those that travel in memory.
    ways: BTreeMap<String, String>,
}

fn body(rng: &mut Rng, is_outer: bool) -> String {
    let member = |rng: &mut Rng, n: usize| match is_outer && rng.u8(..4) == 0 {
        true => format!("struct {} m{n};", body(rng, false)),
        false => MEMBERS[rng.usize(..MEMBERS.len())].replace('@', &format!("m{n}")) + ";",
    };
    let members: String = (0..rng.usize(1..4)).map(|n| member(rng, n)).collect();
    format!("{{ {members} }}{}", if rng.u8(..6) == 0 { " __attribute__((packed))" } else { "" })
}

fn batches(compiler: &str) -> impl Iterator<Item = Batch> {
    let count = std::env::var("SYMGATE_PAIRS").map_or(BATCH, |number| number.parse().unwrap());
    (0..count.div_ceil(BATCH)).map(move |seed| Batch::new(seed as u64, compiler))
}

impl Batch {
    fn new(seed: u64, compiler: &str) -> Self {
        let (sandbox, mut rng) = (Sandbox::empty(), Rng::with_seed(seed));
        let random = |_| ["struct ", "union "][rng.usize(..2)].to_owned() + &body(&mut rng, true);
        let types: Vec<String> = (0..BATCH).map(random).collect();
        // What was in memory before is reported with wherever else it goes now.
        let large = vec!["struct { char large[999]; }".to_owned(); BATCH];
        for (side, types) in [("old", &large), ("new", &types)] {
            let declare = |(n, ty): (usize, &String)| {
                format!(
                    "typedef {ty} p{n}; void f{n}(p{n} v) {{}} typedef {ty} r{n}; r{n} g{n}() {{}}\n"
                )
            };
            sandbox.write("t.h", types.iter().enumerate().map(declare).collect::<String>());
            sandbox.write("t.c", "#include \"t.h\"").sh(&format!("{compiler}; so {side} t.c"));
        }
        let report = sandbox.run("symgate diff old.so new.so --format json").json();
        let way = |finding: &serde_json::Value| {
            let name = finding["subject"].as_str()?.rsplit(' ').next()?;
            let (_, way) = finding["change"].as_str()?.split_once(", now ")?;
            Some((name.to_owned(), way.to_owned()))
        };
        let ways = report["findings"].as_array().unwrap().iter().filter_map(way).collect();
        Self { sandbox, types, ways }
    }

    /// The numbers of integer and of floating-point registers.
    fn registers(&self, n: usize) -> String {
        let way = self.ways.get(&format!("p{n}")).map_or("", String::as_str);
        format!("{} {}", way.matches("integer").count(), way.matches("floating").count())
    }
}

#[test]
fn on_x86_64_as_a_spy_sees_them_arrive() {
    if !cfg!(target_arch = "x86_64") {
        return skip("an x86-64 machine");
    }
    let call = |n| {
        format!(
            "static p{n} v{n}; ((void (*)(p{n}, long, double))pass)(v{n}, 77, 88); \
             v{n} = ((p{n} (*)(long))give)(77); __asm__(\"fninit\");\n"
        )
    };
    let main = format!(
        "#include \"t.h\"\nvoid passed(), returned(), (*volatile pass)() = passed, (*volatile give)() = returned;\n\
         int main() {{ {} }}",
        (0..BATCH).map(call).collect::<String>()
    );
    for batch in batches(":") {
        batch.sandbox.write("spies.c", SPIES).write("app.c", &main);
        let seen = batch.sandbox.sh("${CC:-cc} -w -O1 app.c spies.c -o app; ./app").out;
        assert_eq!(seen.lines().count(), BATCH);
        for (n, (ty, seen)) in batch.types.iter().zip(seen.lines()).enumerate() {
            let returned =
                if batch.ways.contains_key(&format!("r{n}")) { "direct" } else { "by address" };
            assert_eq!(format!("{} {returned}", batch.registers(n)), seen, "{ty}");
        }
    }
}

#[test]
fn on_aarch64_as_clang_lowers_them() {
    const CLANG: &str = "CC='clang --target=aarch64-linux-gnu -nostdlib -fuse-ld=lld'";
    if !have(&["clang", "ld.lld"]) {
        return;
    }
    for batch in batches(CLANG) {
        let code = batch.sandbox.sh(&format!("{CLANG}; $CC -w -S -emit-llvm t.c -o -")).out;
        for (n, ty) in batch.types.iter().enumerate() {
            let (_, parameter) = code.split_once(&format!("@f{n}(")).unwrap();
            let lowered = match parameter.as_bytes() {
                [b'i', b'6', b'4', ..] => "1 0".to_owned(),
                [b'i', ..] => "2 0".to_owned(),
                _ if parameter.starts_with("[2 x i64]") => "2 0".to_owned(),
                [b'[', count, ..] => format!("0 {}", char::from(*count)),
                _ => "0 0".to_owned(),
            };
            assert_eq!(batch.registers(n), lowered, "{ty}");
        }
    }
}
