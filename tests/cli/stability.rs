//! The same source gives the same symbols and types, however it is built.

use crate::support::sandbox::Sandbox;
use crate::support::tools::have;

const C: &str = "store.c more.c";
const CXX: &str = "scene.cc parts.cc";

pub fn sources() -> Sandbox {
    Sandbox::copy_of("tests/fixtures/stable")
}

/// The baseline from `symbols:` on.
pub fn interface(sandbox: &Sandbox, arguments: &str) -> String {
    let baseline = sandbox.sh(&format!("symgate dump {arguments}")).out;
    baseline[baseline.find("symbols:").unwrap()..].to_owned()
}

fn assert_same(builds: &[(&str, &str)], files: &str, snapshot: &str) {
    let sandbox = sources();
    let reversed: Vec<&str> = files.rsplit(' ').collect();
    sandbox.sh(&format!("CC={} so first {} {}", builds[0].0, builds[0].1, reversed.join(" ")));
    let expected = interface(&sandbox, "first.so");
    if cfg!(target_arch = "x86_64") {
        crate::reports::assert_snapshot(snapshot, &expected);
    }
    assert_eq!(interface(&sandbox, "first.so --jobs 1"), expected);
    for (compiler, flags) in builds {
        sandbox.sh(&format!("CC={compiler} so other {flags} {files}"));
        let found = interface(&sandbox, "other.so");
        let diff = similar::TextDiff::from_lines(&expected, &found).unified_diff().to_string();
        assert!(diff.is_empty(), "{compiler} {flags}\n{diff}");
        assert!(
            ["unchanged", "compatible"].contains(&&*sandbox.verdict("first.so other.so")),
            "{compiler} {flags}"
        );
    }
}

#[test]
fn c_is_the_same_from_any_toolchain() {
    if have(&["gcc", "clang", "ld.lld", "ld.gold"]) {
        let builds = [
            ("gcc", "-O2"),
            ("gcc", "-O0 -gdwarf-4"),
            ("gcc", "-O2 -gdwarf-2 -fuse-ld=gold"),
            ("gcc", "-O3 -flto"),
            ("gcc", "-O2 -fdebug-types-section -ffile-prefix-map=$PWD=/elsewhere"),
            ("clang", "-O0"),
            ("clang", "-O2 -gdwarf-4"),
            ("clang", "-O2 -flto -fuse-ld=lld"),
            ("clang", "-O2 -ffunction-sections -fuse-ld=lld -Wl,--icf=all"),
        ];
        assert_same(&builds, C, "baseline_of_c");
    }
}

#[test]
fn cxx_is_the_same_from_any_toolchain() {
    if have(&["g++", "clang++", "ld.lld"]) {
        let builds = [
            ("g++", "-O2"),
            ("g++", "-O0 -gdwarf-4"),
            ("g++", "-O2 -flto"),
            ("g++", "-O2 -fdebug-types-section"),
            ("clang++", "-O0"),
            ("clang++", "-O2 -gdwarf-4 -fdebug-types-section"),
            ("clang++", "-O2 -flto -fuse-ld=lld"),
        ];
        assert_same(&builds, CXX, "baseline_of_cxx");
    }
}

#[test]
fn a_new_function_is_one_line() {
    let sandbox = sources();
    sandbox.write(
        "extra.c",
        "#include \"store.h\"\nint store_drop(struct item *item) { return !item; }",
    );
    sandbox.sh(&format!("so old {C}; so new {C} extra.c"));
    let diff = sandbox.sh("symgate diff old.so new.so --format diff").out;
    let changed: Vec<&str> =
        diff.lines().skip(2).filter(|line| line.starts_with(['+', '-'])).collect();
    assert_eq!(changed, ["+  store_drop: \"fn(item: *struct item) -> int\""]);
}

#[test]
fn a_class_that_clang_only_declares_is_no_break() {
    if have(&["g++", "clang++"]) {
        let sandbox = Sandbox::empty();
        sandbox.write("t.hh", "struct Options { int level; };");
        sandbox
            .write("u.cc", "#include \"t.hh\"\nbool given(Options *options) { return options; }");
        sandbox.sh("CC=g++ so old u.cc; CC=clang++ so new u.cc");
        sandbox
            .sh("symgate diff old.so new.so")
            .says("-fstandalone-debug")
            .says("verdict: compatible");
    }
}
