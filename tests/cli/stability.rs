//! The same source gives the same symbols and types, however it is built.

use crate::fixtures::{assert_snapshot, interface, typed_sources};
use crate::support::sandbox::Sandbox;
use crate::support::tools::have;

/// Each of `builds` is a compiler followed by its flags.
fn assert_same_interface(builds: &[&str], files: [&str; 2], snapshot: &str) {
    let [first_file, second_file] = files;
    let sandbox = typed_sources();

    // The reference has its files in the other order, which must not matter either.
    build(&sandbox, "reference", &format!("{} {second_file} {first_file}", builds[0]));
    let expected = interface(&sandbox, "reference.so");
    if cfg!(target_arch = "x86_64") {
        assert_snapshot(snapshot, &expected);
    }
    assert_eq!(interface(&sandbox, "reference.so --jobs 1"), expected);

    for command in builds {
        build(&sandbox, "other", &format!("{command} {first_file} {second_file}"));
        let found = interface(&sandbox, "other.so");
        let diff = similar::TextDiff::from_lines(&expected, &found).unified_diff().to_string();
        assert!(diff.is_empty(), "{command}\n{diff}");
        let verdict = sandbox.verdict("reference.so other.so");
        assert!(verdict == "unchanged" || verdict == "compatible", "{command}: {verdict}");
    }
}

fn build(sandbox: &Sandbox, name: &str, command: &str) {
    let (compiler, arguments) = command.split_once(' ').unwrap();
    sandbox.sh(&format!("CC={compiler} so {name} {arguments}"));
}

#[test]
fn c_is_the_same_from_any_toolchain() {
    if !have(&["gcc", "clang", "ld.lld", "ld.gold"]) {
        return;
    }
    let builds = [
        "gcc -O2",
        "gcc -O0 -gdwarf-4",
        "gcc -O2 -gdwarf-2 -fuse-ld=gold",
        "gcc -O3 -flto",
        "gcc -O2 -fdebug-types-section -ffile-prefix-map=$PWD=/elsewhere",
        "clang -O0",
        "clang -O2 -gdwarf-4",
        "clang -O2 -flto -fuse-ld=lld",
        "clang -O2 -ffunction-sections -fuse-ld=lld -Wl,--icf=all",
    ];
    assert_same_interface(&builds, ["store.c", "more.c"], "baseline_of_c");
}

#[test]
fn cxx_is_the_same_from_any_toolchain() {
    if !have(&["g++", "clang++", "ld.lld"]) {
        return;
    }
    let builds = [
        "g++ -O2",
        "g++ -O0 -gdwarf-4",
        "g++ -O2 -flto",
        "g++ -O2 -fdebug-types-section",
        "clang++ -O0",
        "clang++ -O2 -gdwarf-4 -fdebug-types-section",
        "clang++ -O2 -flto -fuse-ld=lld",
    ];
    assert_same_interface(&builds, ["scene.cc", "parts.cc"], "baseline_of_cxx");
}

#[test]
fn a_new_function_is_one_line() {
    let sandbox = typed_sources();
    let extra = "#include \"store.h\"\nint store_drop(struct item *item) { return !item; }";
    sandbox.write("extra.c", extra);
    sandbox.sh("so old store.c more.c; so new store.c more.c extra.c");

    let diff = sandbox.sh("symgate diff old.so new.so --format diff").out;
    let hunks = diff.lines().skip(2);
    let changed: Vec<&str> = hunks.filter(|line| line.starts_with(['+', '-'])).collect();
    assert_eq!(changed, ["+  store_drop: \"fn(item: *struct item) -> int\""]);
}

#[test]
fn a_class_that_clang_only_declares_is_no_break() {
    if !have(&["g++", "clang++"]) {
        return;
    }
    let sandbox = Sandbox::empty();
    sandbox.write("t.hh", "struct Options { int level; };");
    sandbox.write("u.cc", "#include \"t.hh\"\nbool given(Options *options) { return options; }");
    sandbox.sh("CC=g++ so old u.cc; CC=clang++ so new u.cc");
    sandbox.sh("symgate diff old.so new.so").says("-fstandalone-debug").says("verdict: compatible");
}
