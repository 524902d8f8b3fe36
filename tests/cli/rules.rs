//! Runs the examples in `tests/rules`, where each rule has hits and near misses.
//!
//! `== RULE` starts a rule's examples. `old:` gives a library, and each `hit:` or `miss:` one to
//! compare it with; after `=>`, joined by `&&`, come texts that the report must have, or after `!`
//! must lack. A library is C, or C++ after `c++`: a header, then after `;;` a source file, and
//! after `%%` a version script and flags. `$ …` is a shell command, and a `hit:` or `miss:` that
//! starts with `symgate` is one too. A library that starts with `{` is a baseline, and one that
//! starts with `<` is a listing. In a listing and in a text, `\n` is a line break.

use std::collections::BTreeSet;

use crate::sandbox::{Sandbox, have, repository};

const FAMILIES: [&str; 7] =
    ["symbols", "listings", "c-types", "passing", "cxx", "classes", "setup"];

fn examples(family: &str) -> String {
    std::fs::read_to_string(repository().join(format!("tests/rules/{family}.txt"))).unwrap()
}

fn build(sandbox: &Sandbox, side: &str, description: &str) {
    let by_hand = match description.split_at(1) {
        ("{", fields) => {
            Some(format!("# symgate baseline.\n{{format: 1, {fields}\n# end of baseline"))
        }
        ("<", rows) => Some(rows.replace("\\n", "\n")),
        _ => None,
    };
    if let Some(text) = by_hand {
        sandbox.write(&format!("{side}.so"), text + "\n");
        return;
    }
    let (compiler, text) =
        description.strip_prefix("c++").map_or(("cc", description), |text| ("c++", text));
    let mut parts = text.split("%%").map(str::trim);
    let code = parts.next().unwrap();
    let (header, source) = code.split_once(";;").unwrap_or((code, ""));
    let file = if compiler == "cc" { "t.c" } else { "t.cc" };
    sandbox.write("t.h", header).write(file, format!("#include \"t.h\"\n{source}"));
    sandbox.sh(&format!("rm -f {side}.map"));
    if let Some(map) = parts.next().filter(|map| !map.is_empty()) {
        sandbox.write(&format!("{side}.map"), map);
    }
    sandbox.sh(&format!("CC={compiler} so {side} {file} {}", parts.next().unwrap_or_default()));
}

fn check(sandbox: &Sandbox, rule: &str, is_hit: bool, example: &str) -> Result<(), String> {
    let (example, expected) = example.split_once(" => ").unwrap_or((example, ""));
    let is_command = example.starts_with("symgate");
    if !is_command {
        build(sandbox, "new", example);
    }
    let command = if is_command { example } else { "symgate diff old.so new.so" };
    let (report, text) = (sandbox.run(&format!("{command} --format json")), sandbox.run(command));
    let rules = report.rules();
    let breaks = report.json()["verdict"] == "breaking";
    let holds = |part: &str| match part.strip_prefix('!') {
        Some(unwanted) => !text.out.contains(unwanted),
        None => text.out.contains(part),
    };
    // A near miss that names no other outcome must be harmless.
    if rules.iter().any(|found| found == rule) != is_hit
        || !expected.replace("\\n", "\n").split(" && ").all(holds)
        || (!is_hit && expected.is_empty() && breaks)
    {
        return Err(format!(
            "{rule}, {}: {example}\n{}",
            if is_hit { "hit" } else { "miss" },
            text.out
        ));
    }
    if !is_command && !example.starts_with(['{', '<']) {
        let from_baseline = sandbox
            .run("symgate dump old.so -o old.yaml; symgate diff old.yaml new.so --format json");
        assert_eq!(from_baseline.rules(), rules, "from the baseline: {example}");
    }
    Ok(())
}

fn run(family: &str) {
    let mut failures = Vec::new();
    for block in examples(family).split("== ").skip(1) {
        let sandbox = Sandbox::new();
        let rule = block.lines().next().unwrap();
        for line in block.lines().skip(1).filter(|line| !line.is_empty()) {
            match line.split_once(' ').unwrap() {
                ("$", script) => drop(sandbox.sh(script)),
                ("old:", library) => build(&sandbox, "old", library),
                ("new:", library) => build(&sandbox, "new", library),
                (kind @ ("hit:" | "miss:"), example) => {
                    failures.extend(check(&sandbox, rule, kind == "hit:", example).err())
                }
                _ => panic!("cannot read: {line}"),
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn symbols() {
    run("symbols");
}

#[test]
fn listings() {
    run("listings");
}

#[test]
fn passing() {
    run("passing");
}

#[test]
fn classes() {
    run("classes");
}

#[test]
fn c_types() {
    run("c-types");
}

#[test]
fn cxx() {
    if have("c++") {
        run("cxx");
    }
}

#[test]
fn setup() {
    if have("git") {
        run("setup");
    }
}

#[test]
fn every_rule_has_a_hit_and_a_near_miss() {
    let all = FAMILIES.map(examples).concat();
    let with = |kind: &str| -> BTreeSet<&str> {
        all.split("== ")
            .filter(|block| block.contains(kind))
            .filter_map(|block| block.lines().next())
            .collect()
    };
    let listed = Sandbox::new().sh("symgate explain").out;
    let rules: BTreeSet<&str> = listed.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(with("\nhit:"), rules);
    assert_eq!(with("\nmiss:"), rules);
}
