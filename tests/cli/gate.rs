//! The life of a gate: init, check, accept and release in a real git repository.

use crate::support::sandbox::Sandbox;
use crate::support::tools::have;

const FIRST_NODE: &str = "V1.0 { global: a; b; local: *; };";

/// A project whose library has the functions a and b.
fn project() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.library("t", "int a(){} int b(){}", FIRST_NODE).sh("symgate init t.so");
    sandbox
}

#[test]
fn from_init_to_a_second_major_release() {
    if !have(&["git"]) {
        return;
    }
    let sandbox = project();
    let build = |source: &str, second_node: &str| {
        let first_node = if source.contains("b()") {
            FIRST_NODE.to_owned()
        } else {
            FIRST_NODE.replace(" b;", "")
        };
        sandbox.library("t", source, &format!("{first_node} V1.1 {{ {second_node} }} V1.0;"));
    };
    sandbox
        .sh("git init -q; symgate check --locked; symgate release 1.0.0; commit")
        .says("first recorded release");

    build("int a(){} int b(){} int c(){}", "c;");
    sandbox.run("symgate release 1.1.0").exits(1).says("the build differs");
    sandbox.sh("symgate check; symgate accept").says("1.1.0 or later (minor)");
    build("int a(){} int b(){} int c(){} int d(){} int e(){}", "c; d; e;");
    sandbox.sh("symgate check; symgate accept; symgate check --base HEAD --locked");
    build("int a(){} int b(){} int c(){} int d(){}", "c; d;");
    assert_eq!(sandbox.verdict("baselines/libt.yaml t.so"), "breaking");
    sandbox.sh("symgate check; symgate accept").says("it has not shipped");
    sandbox.run("symgate release 1.0.1").exits(1).says("1.1.0 or later");
    sandbox.sh("symgate release v1.1 --dry-run; grep -q unreleased baselines/libt.yaml");
    sandbox.sh("symgate release v1.1; commit").says("- d@@V1.1").lacks("e@@");

    build("int a(){} int b(){} int c(){} int d(){} int e(){}", "c; d; e;");
    sandbox.run("symgate check").exits(1).says("added-to-released-node").says("V1.2 {");

    build("int a(){} int c(){} int d(){}", "c; d;");
    sandbox.sh("sed -i '/^  b@@/d' baselines/libt.yaml; symgate check");
    sandbox.run("symgate check --base HEAD").exits(1).says("- b@@V1.0");
    sandbox.run("symgate diff HEAD:baselines/libt.yaml t.so").exits(1);
    sandbox.run("git checkout -q baselines; symgate accept").exits(1).says("--reason");
    sandbox.sh("git diff --quiet baselines; symgate accept --reason 'nobody called b'");
    sandbox
        .sh("symgate check --base HEAD")
        .says("accepted: nobody called b")
        .says("compatible (1 accepted break;")
        .says("the soname must change");

    sandbox.run("symgate release 1.1.1").exits(1).says("2.0.0 or later");
    sandbox
        .sh("symgate release 2.0.0")
        .says("The soname is unchanged")
        .says("Reason: nobody called b");
    sandbox.sh("symgate check --base HEAD --locked; commit; symgate release 2.0.1");
}

#[test]
fn a_reason_covers_only_the_change_that_it_was_given_for() {
    if have(&["git"]) {
        let sandbox = Sandbox::empty();
        let build = |members: &str| sandbox.struct_library("t", members);
        build("int a;").sh("git init -q; symgate init t.so; commit");
        build("int a, b;").sh("symgate accept --reason grown; symgate check --base HEAD");
        build("int a; float b;");
        sandbox
            .edit("baselines/libt.yaml", "name: b, type: int", "name: b, type: float")
            .sh("symgate check");
        sandbox.run("symgate check --base HEAD").exits(1).says("accepts another change");
        build("int a, b;").sh("git checkout -q baselines; symgate accept --reason grown; commit");
        build("int a, b, c;")
            .sh("sed -n '/^accepted/,/^requires/p' baselines/libt.yaml | grep -q grown");
        sandbox.run("symgate check --base HEAD").exits(1).lacks("grown");
    }
}

#[test]
fn a_new_soname_needs_no_reason() {
    if have(&["git"]) {
        let sandbox = project();
        sandbox.sh("git init -q; symgate release 0.3.1; commit; rm t.map; echo 'int z(){}' > t.h; so t t.c -Wl,-soname,libt.so.2");
        sandbox.run("symgate check").exits(1);
        sandbox.sh("symgate accept; symgate check --base HEAD; commit");
        sandbox.sh("echo 'int y(){}' > t.h; so t t.c -Wl,-soname,libt.so.2; symgate accept; symgate check --base HEAD");
        sandbox.run("symgate release 0.3.2").exits(1).says("0.4.0");
        sandbox.sh("symgate release 0.4").says("The soname is new");
    }
}

#[test]
fn renaming_or_dropping_an_entry_hides_nothing() {
    if have(&["git"]) {
        let sandbox = project();
        sandbox.sh("git init -q; commit");
        sandbox.library("t", "int a(){}", "V1.0 { a; };").library("u", "int u(){}", "");
        for (path, remark) in [("t.so", "- b@@V1.0"), ("u.so", "libt is no longer in the config")] {
            sandbox.write("symgate.yaml", format!("libraries: {{other: {{path: {path}}}}}"));
            sandbox.sh("rm -r baselines; symgate accept; symgate check");
            sandbox.run("symgate check --base HEAD").exits(1).says("- b@@V1.0").says(remark);
        }
    }
}

#[test]
fn a_missing_revision_gets_its_cure() {
    if have(&["git"]) {
        let sandbox = project();
        sandbox
            .run("GIT_CEILING_DIRECTORIES=$(dirname $PWD) symgate check --base main")
            .exits(2)
            .says("inside the git repository");
        sandbox.sh(
            "git init -q; commit; touch more; commit; git clone -q --depth 1 file://$PWD shallow",
        );
        sandbox.run("symgate check --base nowhere").exits(2).says("git fetch origin");
        sandbox.run("cd shallow; symgate check --base HEAD~1").exits(2).says("fetch-depth: 0");
    }
}

#[test]
fn a_waiver_covers_the_exact_change() {
    let sandbox = Sandbox::empty();
    let build = |members: &str| sandbox.struct_library("t", members);
    build("int a;").sh("symgate init t.so; cp symgate.yaml plain.yaml");
    let waive = |fields: &str| {
        sandbox.write("symgate.yaml", format!("{}waivers: [{fields}]", sandbox.read("plain.yaml")))
    };
    let offered = build("int a, b;").run("symgate check --all").exits(1).out;
    let waiver = offered.lines().find_map(|line| line.strip_prefix("  = waiver: ")).unwrap();
    waive(waiver).sh("symgate check").says("waived");
    build("int a, b, c;")
        .run("symgate check")
        .exits(1)
        .says("its waiver does not cover this change");
    waive("{rule: type-layout-changed, subject: s, reason: r}").run("symgate check").exits(1);
    waive("{rule: enum-changed, subject: s, reason: r, change: any}").run("symgate check").exits(1);
    waive("{rule: type-layout-changed, subject: t, reason: r, change: any}")
        .run("symgate check")
        .exits(1);
    waive("{rule: type-layout-changed, subject: s, reason: r, change: any}").sh("symgate check");
    waive("{rule: type-layout-changed, subject: s, reason: ' '}")
        .run("symgate check")
        .exits(2)
        .says("empty reason");
    waive("{rule: type-layout-changed, subject: s}").run("symgate check").exits(2).says("reason");
}

#[test]
fn interactive_accept_takes_one_finding_at_a_time() {
    let sandbox = project();
    sandbox.library("t", "int a(){} int c(){} int d(){}", "V1.0 { a; }; V1.1 { c; d; };");
    let before = sandbox.read("baselines/libt.yaml");
    for answers in ["r", "a\\n", "a\\nwhy\\nq"] {
        sandbox
            .run(&format!("printf '{answers}\\n' | symgate accept -i"))
            .exits(1)
            .says("is as it was");
        assert_eq!(sandbox.read("baselines/libt.yaml"), before);
    }
    sandbox
        .sh("printf 'a\\nb was internal\\na\\na\\nr\\n' | symgate accept -i")
        .says("[4 of 4 findings]");
    sandbox
        .sh("cat baselines/libt.yaml")
        .says("reason: b was internal")
        .says("c@@V1.1")
        .lacks("d@@V1.1");
}

#[test]
fn paths_are_relative_to_the_config_and_take_targets_and_wildcards() {
    let sandbox = Sandbox::empty();
    sandbox.library("t", "int a(){}", "").library("u", "int b(){}", "");
    sandbox.write("p/symgate.yaml", "libraries: {t: {path: 'out-{target}/libt.so*'}}");
    sandbox.sh("cd p; mkdir out-one out-two; cp ../t.so out-one/libt.so.1; ln -s libt.so.1 out-one/libt.so; cp ../u.so out-two/libt.so");
    sandbox.run("symgate check --config p/symgate.yaml").exits(2).says("no such baseline");
    sandbox.sh(
        "cd p/out-one; symgate accept; test -f ../baselines/one/t.yaml; symgate check --locked",
    );
    sandbox.run("cp t.so p/out-two/libt.so; cd p; symgate check").exits(1);
    sandbox.sh("cd p; symgate check --target one");
    sandbox.run("cd p; symgate check tt").exits(2).says("did you mean `t`?");
}

#[test]
fn a_cargo_package_is_built_with_its_types() {
    let sandbox = Sandbox::empty();
    let manifest = "[package]\nname = 'x'\nedition = '2021'\n[lib]\ncrate-type = ['cdylib']\n[profile.dev]\ndebug = false";
    sandbox.write("Cargo.toml", manifest).write("symgate.yaml", "libraries: {x: {cargo: x}}");
    sandbox
        .write("src/lib.rs", "#[no_mangle] pub extern \"C\" fn f(_n: u32) {}")
        .sh("symgate accept");
    sandbox.edit("src/lib.rs", "u32", "f64").run("symgate check").exits(1).says("u32 -> f64");
}

#[test]
fn a_baseline_is_whole_whatever_happens_to_accept() {
    let sandbox = project();
    let old = sandbox.read("baselines/libt.yaml");
    let many: String = (0..300).map(|n| format!("int f{n}(){{}} ")).collect();
    sandbox.library(
        "t",
        &format!("int a(){{}} int b(){{}} {many}"),
        "V1.0 { a; b; }; V1.1 { f*; };",
    );
    // A limit on file size fails a write as a full disk does, or kills the process during it.
    sandbox
        .run("trap '' XFSZ; ulimit -f 4; symgate accept")
        .exits(2)
        .says("baselines/libt.yaml: cannot write it");
    assert_eq!(sandbox.sh("ls -A baselines").out, "libt.yaml\n");
    assert_ne!(sandbox.run("ulimit -f 4; symgate accept").status, 0);
    assert_eq!(sandbox.read("baselines/libt.yaml"), old);
    sandbox.sh("symgate accept & symgate accept & symgate accept; wait; symgate check --locked");
}

#[test]
fn init_overwrites_nothing_and_stays_in_its_folder() {
    let sandbox = project();
    sandbox.run("symgate init t.so").exits(2).says("exists already");
    sandbox.sh("so t t.c -Wl,-soname,../../up.so; mkdir p; cd p; symgate init ../t.so; symgate check; test -f baselines/up.yaml");
}
