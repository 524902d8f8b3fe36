//! What `accept` records, and what that asks of the next release and lets through in a review.

use crate::support::sandbox::Sandbox;
use crate::support::tools::have;

const SHIPPED: &str = "struct s { int a; int reserved; }; int f(struct s *p){} int g(char *p){}";
const NODES: &str = "V1 { f; }; V_PRIVATE { g; };";
const BASELINE: &str = "baselines/libt.yaml";

/// A project that has released 1.0.
fn released() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.library("t", SHIPPED, NODES).sh("symgate init t.so; symgate release 1.0");
    sandbox
}

/// Builds the shipped source with one replacement.
fn rebuild(sandbox: &Sandbox, from: &str, to: &str) {
    sandbox.library("t", &SHIPPED.replace(from, to), NODES);
}

/// The rules of the entries under `accepted:` in the baseline.
fn recorded_rules(sandbox: &Sandbox) -> Vec<String> {
    let mut rules = Vec::new();
    for line in sandbox.read(BASELINE).lines() {
        if let Some(entry) = line.strip_prefix("  - {rule: ") {
            rules.push(entry.split(',').next().unwrap().to_owned());
        }
    }
    rules
}

#[track_caller]
fn assert_accepting(source: &str, nodes: &str, recorded: &[&str], next_release: &str) {
    let sandbox = released();
    sandbox.library("t", source, nodes).sh("symgate accept --reason why");
    assert_eq!(recorded_rules(&sandbox), recorded);
    sandbox.sh("symgate check").says(&format!("next: {next_release} or later"));
}

#[test]
fn each_kind_of_change_leaves_its_record_and_sets_the_next_release() {
    assert_accepting(&SHIPPED.replace("int a", "int b"), NODES, &["source-changed"], "1.0.1");
    assert_accepting(&SHIPPED.replace("reserved", "n"), NODES, &["type-extended"], "1.1.0");
    assert_accepting(&SHIPPED.replace("int g", "unsigned g"), NODES, &[], "1.0.1");
    assert_accepting(
        &format!("{SHIPPED} int h(){{}}"),
        "V1 { f; h; }; V_PRIVATE { g; };",
        &["added-to-released-node"],
        "1.1.0",
    );
    assert_accepting(SHIPPED, &format!("{NODES} V2 {{ }};"), &[], "1.1.0");
    let broken = SHIPPED.replace("int a", "float a");
    assert_accepting(&broken, NODES, &["type-layout-changed"], "2.0.0");
}

#[test]
fn changes_are_remembered_for_one_release() {
    let sandbox = released();
    let source = SHIPPED.replace("int a", "int b").replace("struct s *p", "struct s *p, int n");
    sandbox.library("t", &source, NODES).sh("symgate accept --reason why");
    assert_eq!(recorded_rules(&sandbox), ["signature-changed", "source-changed"]);
    sandbox.sh("symgate release 2.0");
    assert_eq!(recorded_rules(&sandbox), ["signature-changed", "source-changed"]);
    sandbox.sh("symgate release 2.0.1");
    assert!(recorded_rules(&sandbox).is_empty());
}

#[test]
fn under_a_new_soname_changes_are_recorded_too() {
    let sandbox = released();
    sandbox.edit("t.h", "int a", "int b");
    sandbox.sh("so t t.c -Wl,-soname,libt.so.2; symgate accept");
    assert_eq!(recorded_rules(&sandbox), ["soname-changed", "source-changed"]);
}

#[test]
fn a_node_that_the_old_listing_could_not_show_has_shipped() {
    let sandbox = Sandbox::empty();
    sandbox.library("t", "int f(){} int g(){}", "V_1.0 { f; }; V_1.1 { }; V_1.2 { g; };");
    sandbox.write("list", "V_1.0 f F\n").sh("symgate init list");
    sandbox.edit("symgate.yaml", "path: list", "path: t.so").sh("symgate accept");
    sandbox.sh("cat baselines/*").says("V_1.1: {}").says("V_1.2: {unreleased: true}");
}

#[test]
fn a_review_honours_only_the_reasons_given_since_its_base() {
    if !have(&["git"]) {
        return;
    }
    let sandbox = released();
    sandbox.sh("git init -q; commit");
    rebuild(&sandbox, "int a", "float a");
    sandbox.sh("symgate accept --reason first");
    rebuild(&sandbox, "int a", "double a");
    sandbox.sh("symgate accept --reason second");
    sandbox.sh("symgate check --base HEAD").says("accepted: second").lacks("another change");

    // The same change again, slipped into the baseline beside the record of the first time.
    sandbox.sh("git checkout -q .");
    rebuild(&sandbox, "int a", "float a");
    sandbox.sh("symgate accept --reason first");
    sandbox.edit(BASELINE, "a, type: float", "a, type: int").sh("commit");
    sandbox.edit(BASELINE, "a, type: int", "a, type: float").sh("symgate check");
    sandbox.run("symgate check --base HEAD").exits(1).lacks("another change");
}

#[test]
fn a_soname_that_did_not_change_announces_nothing() {
    if !have(&["git"]) {
        return;
    }
    let sandbox = released();
    sandbox.sh("git init -q; commit");
    sandbox.edit("t.h", "int a", "float a");
    sandbox.sh("so t t.c -Wl,-soname,libt.so.2; symgate accept");

    // The soname goes back, and the record of its change stays.
    sandbox.edit(BASELINE, "library: libt.so.2", "library: libt.so.1");
    sandbox.run("so t t.c; symgate check").exits(1).says("no reason for the breaks to struct s");
    sandbox.run("symgate check --base HEAD").exits(1).says("struct s changed layout");
}

#[test]
fn losing_types_needs_a_reason_and_is_no_break() {
    let sandbox = released();
    sandbox.sh("so t t.c -g0");
    sandbox.run("symgate accept").exits(3).says("it would guard less");
    let release = "symgate accept --reason why; symgate release 1.0.1";
    sandbox.sh(release).says("Reason: why").lacks("break");
}
