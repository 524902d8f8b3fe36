//! What `accept` records, and what that asks of the next release and lets through in a review.

use crate::support::sandbox::Sandbox;
use crate::support::tools::have;

const SHIPPED: &str = "struct s { int a; int reserved; }; int f(struct s *p){} int g(char *p){}";
const NODES: &str = "V1 { f; }; V_PRIVATE { g; };";

fn released() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.library("t", SHIPPED, NODES).sh("symgate init t.so; symgate release 1.0");
    sandbox
}

fn recorded_rules(sandbox: &Sandbox) -> Vec<String> {
    let entry = |line: &str| Some(line.strip_prefix("  - {rule: ")?.split(',').next()?.to_owned());
    sandbox.read("baselines/libt.yaml").lines().filter_map(entry).collect()
}

#[test]
fn each_kind_of_change_leaves_its_record_and_sets_the_next_release() {
    let with_h = &format!("{SHIPPED} int h(){{}}");
    for (source, nodes, rules, next) in [
        (&SHIPPED.replace("int a", "int b"), NODES, &["source-changed"][..], "1.0.1"),
        (&SHIPPED.replace("reserved", "n"), NODES, &["type-extended"], "1.1.0"),
        (&SHIPPED.replace("int g", "unsigned g"), NODES, &[], "1.0.1"),
        (with_h, "V1 { f; h; }; V_PRIVATE { g; };", &["added-to-released-node"], "1.1.0"),
        (&SHIPPED.to_owned(), &format!("{NODES} V2 {{ }};"), &[], "1.1.0"),
        (&SHIPPED.replace("int a", "float a"), NODES, &["type-layout-changed"], "2.0.0"),
    ] {
        let sandbox = released();
        sandbox.library("t", source, nodes).sh("symgate accept --reason why");
        assert_eq!(recorded_rules(&sandbox), rules, "{source}");
        sandbox.sh("symgate check").says(&format!("next: {next} or later"));
    }
}

#[test]
fn a_break_is_remembered_for_one_release_and_a_lesser_change_for_none() {
    let sandbox = released();
    let source = SHIPPED.replace("int a", "int b").replace("*p){} int g", "*p, int n){} int g");
    sandbox.library("t", &source, NODES).sh("symgate accept --reason why");
    assert_eq!(recorded_rules(&sandbox), ["signature-changed", "source-changed"]);
    sandbox.sh("symgate release 2.0");
    assert_eq!(recorded_rules(&sandbox), ["signature-changed"]);
    sandbox.sh("symgate release 2.0.1");
    assert!(recorded_rules(&sandbox).is_empty());
}

#[test]
fn under_a_new_soname_only_the_soname_is_recorded() {
    let sandbox = released();
    sandbox.edit("t.h", "int a", "int b").sh("so t t.c -Wl,-soname,libt.so.2; symgate accept");
    assert_eq!(recorded_rules(&sandbox), ["soname-changed"]);
}

#[test]
fn a_node_that_the_old_listing_could_not_show_has_shipped() {
    let sandbox = Sandbox::empty();
    sandbox.library("t", "int f(){} int g(){}", "V_1.0 { f; }; V_1.1 { }; V_1.2 { g; };");
    sandbox
        .write("list", "V_1.0 f F\n")
        .sh("symgate init list; sed -i 's/path: list/path: t.so/' symgate.yaml");
    sandbox
        .sh("symgate accept; cat baselines/*")
        .says("V_1.1: {}")
        .says("V_1.2: {unreleased: true}");
}

#[test]
fn a_review_honours_only_the_reasons_given_since_its_base() {
    if !have(&["git"]) {
        return;
    }
    let sandbox = released();
    let build =
        |ty: &str| sandbox.library("t", &SHIPPED.replace("int a", &format!("{ty} a")), NODES);
    sandbox.sh("git init -q; commit");
    build("float").sh("symgate accept --reason first");
    build("double").sh("symgate accept --reason second");
    sandbox.sh("symgate check --base HEAD").says("accepted: second").lacks("another change");

    // The same change again, slipped into the baseline beside the record of the first time.
    sandbox.sh("git checkout -q .");
    build("float").sh("symgate accept --reason first; sed -i 's/a, type: float/a, type: int/' baselines/*; commit");
    sandbox.sh("sed -i 's/a, type: int/a, type: float/' baselines/*; symgate check");
    sandbox.run("symgate check --base HEAD").exits(1).lacks("another change");
}

#[test]
fn a_soname_that_did_not_change_announces_nothing() {
    if have(&["git"]) {
        let sandbox = released();
        sandbox.sh("git init -q; commit");
        sandbox
            .edit("t.h", "int a", "float a")
            .sh("so t t.c -Wl,-soname,libt.so.2; symgate accept");
        sandbox
            .sh("so t t.c; sed -i 's/^library: .*/library: libt.so.1/' baselines/*; symgate check");
        sandbox.run("symgate check --base HEAD").exits(1).says("struct s changed layout");
    }
}

#[test]
fn losing_types_needs_a_reason_and_is_no_break() {
    let sandbox = released();
    sandbox.run("so t t.c -g0; symgate accept").exits(3).says("it would guard less");
    sandbox
        .sh("symgate accept --reason why; symgate release 1.0.1")
        .says("Reason: why")
        .lacks("break");
}
