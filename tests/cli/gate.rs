//! The life of a gate: init, check, accept and release in a real git repository.

use crate::support::sandbox::{Outcome, Sandbox};
use crate::support::tools::have;

const BASELINE: &str = "baselines/libt.yaml";

/// A project whose library has the functions a and b.
fn project() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.library("t", "int a(){} int b(){}", "V1.0 { global: a; b; local: *; };");
    sandbox.sh("symgate init t.so");
    sandbox
}

/// Builds t.so with these functions in the nodes V1.0 and V1.1.
fn build_with_nodes(sandbox: &Sandbox, first_node: &[&str], second_node: &[&str]) {
    let functions = first_node.iter().chain(second_node);
    let source: String = functions.map(|name| format!("int {name}(){{}} ")).collect();
    let script = format!(
        "V1.0 {{ global: {}; local: *; }}; V1.1 {{ {}; }} V1.0;",
        first_node.join("; "),
        second_node.join("; ")
    );
    sandbox.library("t", &source, &script);
}

#[test]
fn from_init_to_a_second_major_release() {
    if !have(&["git"]) {
        return;
    }
    let sandbox = project();
    sandbox.sh("git init -q; symgate check --locked");
    sandbox.sh("symgate release 1.0.0; commit").says("first recorded release");

    // An addition is accepted before it is released.
    build_with_nodes(&sandbox, &["a", "b"], &["c"]);
    sandbox.run("symgate release 1.1.0").exits(1).says("the build differs");
    sandbox.sh("symgate check; symgate accept").says("1.1.0 or later (minor)");

    // Until it ships, the new node may gain and lose functions.
    build_with_nodes(&sandbox, &["a", "b"], &["c", "d", "e"]);
    sandbox.sh("symgate check; symgate accept; symgate check --base HEAD --locked");
    build_with_nodes(&sandbox, &["a", "b"], &["c", "d"]);
    assert_eq!(sandbox.verdict("baselines/libt.yaml t.so"), "breaking");
    sandbox.sh("symgate check; symgate accept").says("it has not shipped");

    sandbox.run("symgate release 1.0.1").exits(1).says("1.1.0 or later");
    sandbox.sh("symgate release v1.1 --dry-run");
    assert!(sandbox.read(BASELINE).contains("unreleased"));
    sandbox.sh("symgate release v1.1; commit").says("- d@@V1.1").lacks("e@@");

    // Now the node is closed.
    build_with_nodes(&sandbox, &["a", "b"], &["c", "d", "e"]);
    sandbox.run("symgate check").exits(1).says("added-to-released-node").says("V1.2 {");

    // Editing the baseline hides a removal from a plain check, but not from one against git.
    build_with_nodes(&sandbox, &["a"], &["c", "d"]);
    sandbox.sh("sed -i '/^  b@@/d' baselines/libt.yaml; symgate check");
    sandbox.run("symgate check --base HEAD").exits(1).says("- b@@V1.0");
    sandbox.run("symgate diff HEAD:baselines/libt.yaml t.so").exits(1);
    sandbox.sh("git checkout -q baselines");

    // The removal takes a reason, and then a major release.
    sandbox.run("symgate accept").exits(1).says("--reason");
    sandbox.sh("git diff --quiet baselines");
    sandbox.sh("symgate accept --reason 'nobody called b'");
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
    if !have(&["git"]) {
        return;
    }
    let sandbox = Sandbox::empty();
    sandbox.struct_library("t", "int a;").sh("git init -q; symgate init t.so; commit");
    sandbox.struct_library("t", "int a, b;").sh("symgate accept --reason grown");
    sandbox.sh("symgate check --base HEAD");

    // Another change, slipped into the baseline under the same reason.
    sandbox.struct_library("t", "int a; float b;");
    sandbox.edit(BASELINE, "name: b, type: int", "name: b, type: float").sh("symgate check");
    sandbox.run("symgate check --base HEAD").exits(1).says("accepts another change");
    sandbox.sh("git checkout -q baselines");

    // A later change, while the reason for the first is still on record.
    sandbox.struct_library("t", "int a, b;").sh("symgate accept --reason grown; commit");
    sandbox.struct_library("t", "int a, b, c;");
    sandbox.sh("sed -n '/^accepted/,/^requires/p' baselines/libt.yaml").says("grown");
    sandbox.run("symgate check --base HEAD").exits(1).lacks("grown");
}

#[test]
fn a_new_soname_needs_no_reason() {
    const BUILD_WITH_NEW_SONAME: &str = "so t t.c -Wl,-soname,libt.so.2";

    if !have(&["git"]) {
        return;
    }
    let sandbox = project();
    sandbox.sh("git init -q; symgate release 0.3.1; commit; rm t.map");

    sandbox.write("t.h", "int z(){}").sh(BUILD_WITH_NEW_SONAME);
    sandbox.run("symgate check").exits(1);
    sandbox.sh("symgate accept; symgate check --base HEAD; commit");

    // Nor does another break, until that soname has shipped.
    sandbox.write("t.h", "int y(){}").sh(BUILD_WITH_NEW_SONAME);
    sandbox.sh("symgate accept; symgate check --base HEAD");
    sandbox.run("symgate release 0.3.2").exits(1).says("0.4.0");
    sandbox.sh("symgate release 0.4").says("The soname is new");
}

#[test]
fn renaming_or_dropping_an_entry_hides_nothing() {
    if !have(&["git"]) {
        return;
    }
    let sandbox = project();
    sandbox.sh("git init -q; commit");
    sandbox.library("t", "int a(){}", "V1.0 { a; };").library("u", "int u(){}", "");
    for (path, remark) in [("t.so", "- b@@V1.0"), ("u.so", "libt is no longer in the config")] {
        sandbox.write("symgate.yaml", format!("libraries: {{other: {{path: {path}}}}}"));
        sandbox.sh("rm -r baselines; symgate accept; symgate check");
        sandbox.run("symgate check --base HEAD").exits(1).says("- b@@V1.0").says(remark);
    }
}

#[test]
fn a_missing_revision_gets_its_cure() {
    if !have(&["git"]) {
        return;
    }
    let sandbox = project();
    let outside_git = "GIT_CEILING_DIRECTORIES=$(dirname $PWD) symgate check --base main";
    sandbox.run(outside_git).exits(2).says("inside the git repository");

    sandbox.sh("git init -q; commit; touch more; commit");
    sandbox.run("symgate check --base nowhere").exits(2).says("git fetch origin");

    sandbox.sh("git clone -q --depth 1 file://$PWD shallow");
    sandbox.run("cd shallow; symgate check --base HEAD~1").exits(2).says("fetch-depth: 0");
}

fn check_with_waiver(sandbox: &Sandbox, waiver: &str) -> Outcome {
    let config = format!("libraries: {{libt: {{path: t.so}}}}\nwaivers: [{waiver}]");
    sandbox.write("symgate.yaml", config).run("symgate check")
}

#[test]
fn a_waiver_covers_the_exact_change() {
    let sandbox = Sandbox::empty();
    sandbox.struct_library("t", "int a;").sh("symgate init t.so");

    sandbox.struct_library("t", "int a, b;");
    let report = sandbox.run("symgate check --all").exits(1).out;
    let offered = report.lines().find_map(|line| line.strip_prefix("  = waiver: ")).unwrap();
    check_with_waiver(&sandbox, offered).exits(0).says("waived");

    sandbox.struct_library("t", "int a, b, c;");
    check_with_waiver(&sandbox, offered).exits(1).says("its waiver does not cover this change");
    for (waiver, status) in [
        ("{rule: type-layout-changed, subject: s, reason: r}", 1),
        ("{rule: enum-changed, subject: s, reason: r, change: any}", 1),
        ("{rule: type-layout-changed, subject: t, reason: r, change: any}", 1),
        ("{rule: type-layout-changed, subject: s, reason: r, change: any}", 0),
    ] {
        assert_eq!(check_with_waiver(&sandbox, waiver).status, status, "{waiver}");
    }

    let blank_reason = "{rule: type-layout-changed, subject: s, reason: ' '}";
    check_with_waiver(&sandbox, blank_reason).exits(2).says("empty reason");
    check_with_waiver(&sandbox, "{rule: type-layout-changed, subject: s}").exits(2).says("reason");
}

/// Each answer is a line of input: `a` accepts, `r` rejects and `q` quits.
fn accept_interactively(sandbox: &Sandbox, answers: &[&str]) -> Outcome {
    sandbox.write("answers", answers.join("\n") + "\n").run("symgate accept -i < answers")
}

#[test]
fn interactive_accept_takes_one_finding_at_a_time() {
    let sandbox = project();
    sandbox.library("t", "int a(){} int c(){} int d(){}", "V1.0 { a; }; V1.1 { c; d; };");
    let before = sandbox.read(BASELINE);

    let fruitless: [&[&str]; 3] = [&["r"], &["a", ""], &["a", "why", "q"]];
    for answers in fruitless {
        accept_interactively(&sandbox, answers).exits(1).says("is as it was");
        assert_eq!(sandbox.read(BASELINE), before);
    }

    let answers = ["a", "b was internal", "a", "a", "r"];
    accept_interactively(&sandbox, &answers).exits(0).says("[4 of 4 findings]");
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
    sandbox.sh("mkdir p/out-one p/out-two
        cp t.so p/out-one/libt.so.1
        ln -s libt.so.1 p/out-one/libt.so
        cp u.so p/out-two/libt.so");
    sandbox.run("symgate check --config p/symgate.yaml").exits(2).says("no such baseline");
    sandbox.sh("cd p/out-one; symgate accept; symgate check --locked");
    assert!(sandbox.path("p/baselines/one/t.yaml").is_file());

    sandbox.sh("cp t.so p/out-two/libt.so");
    sandbox.run("cd p; symgate check").exits(1);
    sandbox.sh("cd p; symgate check --target one");
    sandbox.run("cd p; symgate check tt").exits(2).says("did you mean `t`?");
}

#[test]
fn a_cargo_package_is_built_with_its_types() {
    const MANIFEST: &str = "
        [package]
        name = 'x'
        edition = '2021'
        [lib]
        crate-type = ['cdylib']
        [profile.dev]
        debug = false
    ";

    let sandbox = Sandbox::empty();
    sandbox.write("Cargo.toml", MANIFEST).write("symgate.yaml", "libraries: {x: {cargo: x}}");
    sandbox.write("src/lib.rs", "#[no_mangle] pub extern \"C\" fn f(_n: u32) {}");
    sandbox.sh("symgate accept");
    sandbox.edit("src/lib.rs", "u32", "f64");
    sandbox.run("symgate check").exits(1).says("u32 -> f64");
}

#[test]
fn a_baseline_is_whole_whatever_happens_to_accept() {
    let sandbox = project();
    let before = sandbox.read(BASELINE);
    let many: String = (0..300).map(|n| format!("int f{n}(){{}} ")).collect();
    let source = format!("int a(){{}} int b(){{}} {many}");
    sandbox.library("t", &source, "V1.0 { a; b; }; V1.1 { f*; };");

    // A limit on file size fails a write as a full disk does, or kills the process during it.
    sandbox
        .run("trap '' XFSZ; ulimit -f 4; symgate accept")
        .exits(2)
        .says("baselines/libt.yaml: cannot write it");
    assert_eq!(sandbox.sh("ls -A baselines").out, "libt.yaml\n");
    assert_ne!(sandbox.run("ulimit -f 4; symgate accept").status, 0);
    assert_eq!(sandbox.read(BASELINE), before);

    sandbox.sh("symgate accept & symgate accept & symgate accept; wait");
    sandbox.sh("symgate check --locked");
}

#[test]
fn init_overwrites_nothing_and_stays_in_its_folder() {
    let sandbox = project();
    sandbox.run("symgate init t.so").exits(2).says("exists already");

    sandbox.sh("so t t.c -Wl,-soname,../../up.so");
    sandbox.sh("mkdir p; cd p; symgate init ../t.so; symgate check");
    assert!(sandbox.path("p/baselines/up.yaml").is_file());
}
