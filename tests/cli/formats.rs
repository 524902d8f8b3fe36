//! What symgate writes for other programs is accepted by them.

use crate::fixtures::varied_library;
use crate::support::sandbox::Sandbox;
use crate::support::tools::have;

#[test]
fn the_linker_builds_the_same_library_from_a_dumped_script() {
    if !have(&["c++"]) {
        return;
    }
    let sandbox = varied_library();
    sandbox.sh("symgate dump t.so -o t.yaml");
    sandbox.sh("symgate dump t.yaml --format version-script -o u.map");
    sandbox.sh("CC=c++ so u t.cc");
    assert_eq!(sandbox.verdict("t.so u.so"), "unchanged");
}

#[test]
fn a_dumped_script_defines_each_parent_before_its_child() {
    let sandbox = Sandbox::empty();
    let script = "Z { a; }; C { b; } Z; B { c; } C; A { d; } B C;";
    sandbox.library("t", "int a, b, c, d;", script);
    sandbox.sh("symgate dump t.so -o t.yaml");
    sandbox.sh("symgate dump t.yaml --format version-script -o u.map");
    sandbox.sh("so u t.c");
    assert_eq!(sandbox.verdict("t.so u.so"), "unchanged");
}

#[test]
fn dpkg_gensymbols_finds_nothing_to_change() {
    const GENSYMBOLS: &str = "dpkg-gensymbols -c4 -plibt1 -v1.0 -et.so -Isymbols -Oresult";

    if !have(&["c++", "dpkg-gensymbols"]) {
        return;
    }
    let sandbox = varied_library();
    sandbox.write("debian/control", "Source: t\n\nPackage: libt1\nArchitecture: any\n");
    sandbox.sh("symgate dump t.so -o t.yaml");
    sandbox.sh("symgate dump t.yaml --format debian -o symbols");
    sandbox.sh(GENSYMBOLS);
    assert_eq!(sandbox.verdict("result t.so"), "unchanged");

    // It would have noticed a difference.
    sandbox.sh("sed -i /victim/d symbols");
    assert_ne!(sandbox.run(GENSYMBOLS).status, 0);
}

#[test]
fn what_the_input_does_not_know_is_not_written() {
    let sandbox = Sandbox::empty();
    sandbox.write("names", "one_f\ntwo_f\n");
    sandbox.run("symgate dump names --format abilist").exits(2).says("does not give for one_f");
}

#[test]
fn lint_fix_moves_new_exports_and_keeps_the_rest() {
    const SCRIPT: &str = "/* The first release. */\nT_1.0 {\n\tglobal:\n\t\ta;  # the oldest\n};\n";
    const FIX: &str =
        "symgate lint t.so --version-script t.map --baseline baselines/libt.yaml --fix";

    let sandbox = Sandbox::empty();
    sandbox.library("t", "int a(){}", SCRIPT).sh("symgate init t.so --version-script t.map");

    // b is added to the node that has shipped, and c to none.
    sandbox.library("t", "int a(){} int b(){} int c(){}", &SCRIPT.replace("};", "\t\tb;\n};"));
    sandbox.run("symgate check").exits(1);
    sandbox.sh(FIX).says("+T_1.1 {");
    let new_node = "T_1.1 {\n\tglobal:\n\t\tb;\n\t\tc;\n} T_1.0;\n";
    assert_eq!(sandbox.read("t.map"), format!("{SCRIPT}\n{new_node}"));
    sandbox.sh("so t t.c; symgate check; symgate accept");

    // The new node has not shipped, so the next export joins it.
    sandbox.sh("echo 'int d(){}' >> t.h; so t t.c");
    sandbox.sh(FIX);
    sandbox.sh("so t t.c; symgate check").says("+ d@@T_1.1");
}
