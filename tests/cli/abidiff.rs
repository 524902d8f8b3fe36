//! Generated suppression files let the same changes pass as under abidiff.
//!
//! `SYMGATE_ABIDIFF` names another abidiff, which must be 2.6 or later and is then asked about all
//! keys. `SYMGATE_SUPPRESSION_FILES` is how many files are made. Each is seeded with its number.

use std::env;

use rayon::prelude::*;

use crate::support::sandbox::Sandbox;
use crate::support::tools::have;

const HEADER: &str = "
    #include \"inner.h\"
    typedef int count_t;
    typedef struct job { int id; int score; struct leaf *leaf; } job_t;
    struct both { long a; };
    union value { int i; long l; };
    enum mode { FAST, SLOW, MODE_MAX };
    struct table { long n; struct row { long a; } last; };
    struct sized { count_t n; };
    extern struct state { long a, b; } state;";

const INNER_HEADER: &str = "struct leaf { long a; };";

const SOURCE: &str = "
    int job_run(job_t *job) { return 0; }
    int both_by_pointer(struct both *p) { return 0; }
    long both_by_value(struct both v) { return 0; }
    int try_value(union value *v, enum mode m) { return 0; }
    int try_table(const struct table *t) { return 0; }
    long try_count(char *name, count_t n) { return 0; }
    int sized_get(struct sized *s) { return 0; }
    int old_call(int n) { return 0; }
    short old_limit;
    struct state state;";

/// Each is one break, as a text and its replacement.
const EDITS: [(&str, &str); 13] = [
    ("int id; int score;", "int score; int id;"),
    ("int score;", "float weight;"),
    ("*leaf; }", "*leaf; long more; }"),
    ("leaf { long a;", "leaf { long first, a;"),
    ("both { long a;", "both { double a;"),
    ("long l; }", "long l; long wide[2]; }"),
    ("FAST, SLOW,", "SLOW, FAST,"),
    ("row { long a;", "row { long a, b;"),
    ("typedef int count_t", "typedef float count_t"),
    ("{ long a, b; } state", "{ long b, a; } state"),
    ("int old_call(int n) { return 0; }", ""),
    ("old_call(int n)", "old_call(double n)"),
    ("short old_limit;", ""),
];

/// A section has one key of the first list, and up to two of the second.
struct Keys(&'static str, &'static [&'static str], &'static [&'static str]);

const NAMES_OF_TYPES: &[&str] = &[
    "name = job",
    "name = leaf",
    "name = both",
    "name = row",
    "name = table",
    "name = state",
    "name = count_t",
    "name_regexp = ^(value|mode|job)$",
    "type_kind = struct",
    "type_kind = union",
    "source_location_not_in = t.h",
    "source_location_not_regexp = inner\\\\.h$",
];

/// They leave out the cases in which docs/reference/suppressions.md says that symgate departs from
/// abidiff.
const KEYS: [Keys; 6] = [
    Keys(
        "suppress_type",
        NAMES_OF_TYPES,
        &[
            "accessed_through = pointer",
            "type_kind = class",
            "change_kind = all",
            "soname_regexp = ^libu",
        ],
    ),
    Keys(
        "suppress_type",
        &["name = job_t", "name = job_t*", "type_kind = typedef"],
        &["accessed_through = pointer", "soname_regexp = ^libt"],
    ),
    Keys("suppress_type", &["change_kind = all"], &["accessed_through = pointer"]),
    Keys(
        "suppress_type",
        &["type_kind = enum"],
        &["changed_enumerators = FAST, SLOW", "changed_enumerators = FAST", "name = mode"],
    ),
    Keys(
        "suppress_function",
        &[
            "name = job_run",
            "name_regexp = ^try_",
            "name_not_regexp = ^(both|try)",
            "symbol_name_regexp = ^both_by_p",
            "symbol_name = old_call",
            "return_type_name = long int",
            "parameter = '0 job_t*",
            "parameter = '1 /^(count_t|mode)$/",
            "symbol_version = V2",
            "label = any",
        ],
        &[
            "change_kind = deleted-function",
            "change_kind = function-subtype-change",
            "type_name = int",
        ],
    ),
    Keys(
        "suppress_variable",
        &[
            "name = state",
            "name_regexp = ^old_",
            "type_name = short int",
            "type_name_regexp = ^st",
            "symbol_version_regexp = ^V",
        ],
        &[
            "change_kind = deleted-variable",
            "change_kind = variable-subtype-change",
            "name = other",
        ],
    ),
];

const NEWER_KEYS: [Keys; 3] = [
    Keys(
        "suppress_type",
        &["name = job"],
        &[
            "has_data_member_inserted_at = end",
            "has_data_member_inserted_between = {offset_of(score), offset_after(score)}",
            "has_data_member_inserted_at = offset_of_last_data_member_regexp(^sc)",
            "has_size_change = yes",
            "has_data_member = {id, leaf}",
            "has_data_member_regexp = ^other",
        ],
    ),
    Keys("suppress_type", &["type_kind = enum"], &["changed_enumerators_regexp = ^FAST$, W$"]),
    Keys(
        "allow_type",
        &["name = job", "name = leaf", "name = row", "name = both"],
        &["type_kind = struct"],
    ),
];

fn generate(seed: u64, all_keys: &[&Keys]) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut file = String::new();
    for _ in 0..random.usize(1..=2) {
        let Keys(section, first, others) = random.choice(all_keys).unwrap();
        file += &format!("[{section}]\n{}\n", random.choice(*first).unwrap());
        for _ in 0..random.usize(..=2) {
            file += &format!("{}\n", random.choice(*others).unwrap());
        }
    }
    file
}

fn build(sandbox: &Sandbox, name: &str, (text, replacement): (&str, &str)) {
    for (file, source) in [("t.h", HEADER), ("inner.h", INNER_HEADER), ("t.c", SOURCE)] {
        sandbox.write(file, source.replace(text, replacement));
    }
    sandbox.write("t.map", "V1 { *; }; V2 { try_*; } V1;");
    sandbox.sh(&format!("so {name} -include t.h t.c -Wl,--version-script=t.map"));
}

#[test]
fn suppressions_pass_what_they_pass_under_abidiff() {
    if !have(&["abidiff"]) {
        return;
    }
    let other_abidiff = env::var("SYMGATE_ABIDIFF").ok();
    let newer_keys = NEWER_KEYS.iter().filter(|_| other_abidiff.is_some());
    let keys: Vec<&Keys> = KEYS.iter().chain(newer_keys).collect();
    let abidiff = other_abidiff.as_deref().unwrap_or("abidiff");
    let files = env::var("SYMGATE_SUPPRESSION_FILES").map_or(25, |count| count.parse().unwrap());

    let sandbox = Sandbox::empty();
    build(&sandbox, "old", ("no edit", ""));
    sandbox.sh("symgate dump old.so -o old.yaml");
    for (number, edit) in EDITS.into_iter().enumerate() {
        build(&sandbox, &format!("new{number}"), edit);
        sandbox.run(&format!("symgate diff old.so new{number}.so")).exits(1);
    }
    let compare = |seed: u64| {
        let file = generate(seed, &keys);
        sandbox.write(&format!("{seed}.suppr"), &file);
        let mut outcomes = Vec::new();
        for (number, edit) in EDITS.into_iter().enumerate() {
            let rest = format!("new{number}.so --suppressions {seed}.suppr");
            let theirs = sandbox.run(&format!("{abidiff} --no-default-suppression old.so {rest}"));
            let passes = theirs.status == 0;
            let agrees = ["old.so", "old.yaml"].iter().all(|old| {
                (sandbox.run(&format!("symgate diff {old} {rest}")).status == 0) == passes
            });
            outcomes.push(if agrees {
                Ok(passes)
            } else {
                Err(format!("{edit:?}, passes: {passes}\n{file}"))
            });
        }
        outcomes
    };
    let outcomes: Vec<_> = (0..files).into_par_iter().flat_map_iter(compare).collect();
    let passed = outcomes.iter().filter(|outcome| **outcome == Ok(true)).count();
    let differences: Vec<&str> =
        outcomes.iter().filter_map(|o| o.as_ref().err().map(|s| &**s)).collect();
    println!(
        "of {} runs, {passed} were suppressed and {} differ",
        outcomes.len(),
        differences.len()
    );
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    assert!(passed > 0);
}
