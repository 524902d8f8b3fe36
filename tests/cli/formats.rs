//! What symgate writes for other programs is accepted by them.

use crate::listings::library;
use crate::support::sandbox::Sandbox;
use crate::support::tools::have;

#[test]
fn the_linker_builds_the_same_library_from_a_dumped_script() {
    if have(&["c++"]) {
        let sandbox = library();
        sandbox.sh("symgate dump t.so -o t.yaml; symgate dump t.yaml --format version-script -o u.map; CC=c++ so u t.cc");
        assert_eq!(sandbox.verdict("t.so u.so"), "unchanged");
    }
}

#[test]
fn dpkg_gensymbols_finds_nothing_to_change() {
    if have(&["c++", "dpkg-gensymbols"]) {
        let sandbox = library();
        sandbox.write("debian/control", "Source: t\n\nPackage: libt1\nArchitecture: any\n");
        let check = "dpkg-gensymbols -c4 -plibt1 -v1.0 -et.so -Isymbols -Oresult";
        sandbox.sh(&format!(
            "symgate dump t.so -o t.yaml; symgate dump t.yaml --format debian -o symbols; {check}"
        ));
        assert_eq!(sandbox.verdict("result t.so"), "unchanged");
        assert_ne!(sandbox.run(&format!("sed -i /victim/d symbols; {check}")).status, 0);
    }
}

#[test]
fn what_the_input_does_not_know_is_not_written() {
    let sandbox = Sandbox::empty();
    sandbox
        .write("names", "one_f\ntwo_f\n")
        .run("symgate dump names --format abilist")
        .exits(2)
        .says("does not give for one_f");
}

#[test]
fn lint_fix_moves_new_exports_and_keeps_the_rest() {
    let sandbox = Sandbox::empty();
    let script = "/* The first release. */\nT_1.0 {\n\tglobal:\n\t\ta;  # the oldest\n};\n";
    sandbox.library("t", "int a(){}", script).sh("symgate init t.so --version-script t.map");
    sandbox.library("t", "int a(){} int b(){} int c(){}", &script.replace("};", "\t\tb;\n};"));
    sandbox.run("symgate check").exits(1);
    sandbox
        .sh("symgate lint t.so --version-script t.map --baseline baselines/libt.yaml --fix")
        .says("+T_1.1 {");
    assert_eq!(
        sandbox.read("t.map"),
        format!("{script}\nT_1.1 {{\n\tglobal:\n\t\tb;\n\t\tc;\n}} T_1.0;\n")
    );
    sandbox.sh("so t t.c; symgate check; symgate accept; echo 'int d(){}' >> t.h; so t t.c");
    sandbox.sh("symgate lint t.so --version-script t.map --baseline baselines/libt.yaml --fix; so t t.c; symgate check").says("+ d@@T_1.1");
}
