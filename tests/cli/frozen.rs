//! Files of released formats, which every later version must read whole.

use crate::support::sandbox::Sandbox;

fn format_1() -> Sandbox {
    Sandbox::copy_of("tests/fixtures/format-1")
}

#[test]
fn a_baseline_of_format_1_loses_nothing() {
    let sandbox = format_1();
    assert_eq!(sandbox.sh("symgate dump baseline.yaml").out, sandbox.read("baseline.yaml"));
    assert_eq!(sandbox.verdict("baseline.yaml baseline.yaml"), "unchanged");
}

#[test]
fn a_config_of_format_1_works() {
    let sandbox = format_1();
    sandbox
        .sh("symgate accept all; test -f x86_64.yaml; symgate check all --locked")
        .says("profile.txt saw 1 function")
        .says("waiver-unused");
}

/// A project whose baseline is as the first release wrote it.
fn project_of_format_1() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.struct_library("t", "int a;");
    sandbox.sh("symgate init t.so").lacks("upgraded");
    sandbox.edit("baselines/libt.yaml", "format: 2", "format: 1");
    sandbox
}

#[test]
fn a_baseline_of_format_1_is_stale_only_if_the_abi_changed() {
    let sandbox = project_of_format_1();
    sandbox.sh("symgate check --locked");
    sandbox.sh("echo 'void g(void) {}' >> t.h; so t t.c");
    sandbox.run("symgate check --locked").exits(1).says("baseline-stale");
}

#[test]
fn accept_and_release_upgrade_a_baseline_and_say_so() {
    for command in ["symgate accept", "symgate release 1.0.0"] {
        let sandbox = project_of_format_1();
        sandbox.sh(command).says("upgraded: baselines/libt.yaml to format 2");
        assert!(sandbox.read("baselines/libt.yaml").contains("format: 2"));
        sandbox.sh("symgate check --locked; symgate accept").lacks("upgraded");
    }
}
