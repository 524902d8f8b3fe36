//! Whom a change hurts, and whether a program loads.

use serde_json::json;

use crate::support::sandbox::Sandbox;

#[test]
fn findings_name_the_programs_that_they_hurt() {
    const ONLY_USED_BY: &str = "symgate diff old.so new.so --only-used --used-by";

    let sandbox = Sandbox::empty();
    sandbox.library("old", "struct s { int a; }; int f(struct s *p){} int g(){} int h(){}", "");
    sandbox.library("new", "struct s { long a; }; int f(struct s *p){} int h(){}", "");
    for name in ["f", "g", "h"] {
        sandbox.write("app.c", format!("int {name}(); int main() {{ return {name}(); }}"));
        sandbox.sh(&format!("mkdir -p bin; cc app.c old.so -o bin/uses-{name}"));
    }

    let findings = sandbox.run("symgate diff old.so new.so --used-by bin --format json").findings();
    assert_eq!(findings[0]["used_by"], json!([{"by": "bin/uses-g"}]));
    assert_eq!(findings[1]["used_by"], json!([{"by": "bin/uses-f"}]));

    sandbox.run(&format!("{ONLY_USED_BY} bin/uses-f")).exits(1).says("(1 break;");
    sandbox.sh(&format!("{ONLY_USED_BY} bin/uses-h"));
    // A new soname hurts every program.
    sandbox.sh("so new new.c -Wl,-soname,libt.so.2");
    sandbox.run(&format!("{ONLY_USED_BY} bin/uses-h")).exits(1);
}

#[test]
fn needs_follows_dependencies_and_origin_like_the_loader() {
    const BUILD_DEPENDENCY: &str = "cc -shared -fPIC d.c -Wl,-soname,libd.so -o lib/own/libd.so";

    let sandbox = Sandbox::empty();
    sandbox.write("app.c", "int f(); int main() { return f(); }");
    sandbox.write("t.c", "int d(); int f() { return d(); }");
    sandbox.write("d.c", "int d() { return 0; }");
    sandbox.sh("mkdir -p lib/own");
    sandbox.sh(BUILD_DEPENDENCY);
    sandbox.sh("so t t.c lib/own/libd.so '-Wl,-rpath,$ORIGIN/own'; mv t.so lib/libt.so.1");
    sandbox.sh("cc app.c lib/libt.so.1 '-Wl,-rpath,$ORIGIN/lib' -o app");
    sandbox.sh("./app");
    sandbox.sh("symgate needs app --against /").says("(it will load)");

    sandbox.write("d.c", "int e() { return 0; }").sh(BUILD_DEPENDENCY);
    sandbox.run("./app").exits(127);
    sandbox.run("symgate needs app --against /").exits(1).says("d is needed by libt.so.1");
}

#[test]
fn needs_takes_baselines_and_listings() {
    let sandbox = Sandbox::empty();
    sandbox.library("old", "int f(){}", "V1 { f; };");
    sandbox.library("new", "int f(){} int g(){}", "V1 { f; g; };");
    sandbox.write("app.c", "int f(), g(); int main() { return f() + g(); }");
    sandbox.sh("cc app.c new.so -o app");
    for format in ["yaml", "debian", "list"] {
        sandbox.sh(&format!("symgate dump new.so --format {format} -o in"));
        sandbox.sh("symgate needs app --against in");
        sandbox.sh(&format!("symgate dump old.so --format {format} -o in"));
        sandbox.run("symgate needs app --against in").exits(1).says("g@V1");
    }
}

#[test]
fn drop_in_shows_what_each_node_provides() {
    let sandbox = Sandbox::empty();
    sandbox.library("a", "int f(){} int g(){} int h(){}", "V1 { f; g; }; V2 { h; };");
    sandbox.library("b", "int f(){} int z(){}", "V1 { f; z; };");
    sandbox.sh("so b b.c -Wl,-soname,libother.so");
    sandbox
        .run("symgate diff --drop-in a.so b.so")
        .exits(1)
        .says("provided: 1 of 3 exports")
        .says("50%")
        .says("the node is missing")
        .lacks("soname-changed")
        .lacks("z@@");
}

#[test]
fn a_program_uses_what_its_imports_bind_to() {
    let sandbox = Sandbox::empty();
    sandbox.library("old", "int a(){} int b(){} int puts(){}", "");
    sandbox.write("new.c", "int z(){}").sh("so new new.c -Wl,-soname,libt.so.2");
    for (name, call, flags) in [
        ("first", "a() + b()", "old.so"),
        ("second", "b()", "old.so"),
        ("linked", "0", "-Wl,--no-as-needed old.so"),
        ("plugin", "a()", "-shared -fPIC"),
        ("third", "b()", "old.so"),
        ("stranger", "puts(\"\")", ""),
    ] {
        sandbox.write("app.c", format!("int a(), b(), puts(); int main() {{ return {call}; }}"));
        sandbox.sh(&format!("mkdir -p bin; cc -w app.c {flags} -o bin/{name}"));
    }
    sandbox
        .run("symgate diff old.so new.so --used-by bin")
        .says("libt.so.2\n      used by bin/first, bin/linked, bin/plugin, bin/second, bin/third\n")
        .says("bin/second, bin/third\n  - a  (old.h:1)\n      used by bin/first, bin/plugin\n")
        .says("(3)\n  - b")
        .lacks("stranger");
}
