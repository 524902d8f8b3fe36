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
