//! How settings merge, what is refused, and what `--base` notices of them.

use serde_json::json;

use crate::support::sandbox::Sandbox;
use crate::support::tools::have;

fn project(config: &str) -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.struct_library("t", "int a;").sh("symgate init t.so");
    sandbox.write("symgate.yaml", config);
    sandbox
}

#[test]
fn a_librarys_own_switch_beats_that_at_the_top() {
    let sandbox = project("symbols-only: true\nlibraries: {libt: {path: t.so}}");
    sandbox.struct_library("t", "long a;");
    sandbox.sh("symgate check").says("only symbols were asked for");

    sandbox.edit("symgate.yaml", "t.so", "t.so, symbols-only: false");
    sandbox.run("symgate check").exits(1).says("type-layout-changed");
    sandbox.sh("symgate check --symbols-only");
}

#[test]
fn every_command_refuses_a_ceiling_that_is_no_version() {
    let sandbox = project("max-requires: glibc\nlibraries: {libt: {path: t.so}}");
    for command in
        ["check", "accept", "release 1.0", "needs t.so", "diff t.so t.so --config symgate.yaml"]
    {
        sandbox.run(&format!("symgate {command}")).exits(2).says("`glibc` is not a version node");
    }
}

#[test]
fn a_change_may_repair_the_ceiling_of_its_base() {
    if !have(&["git"]) {
        return;
    }
    let sandbox = project("max-requires: glibc\nlibraries: {libt: {path: t.so}}");
    sandbox.sh("git init -q; commit");
    sandbox.edit("symgate.yaml", "glibc", "GLIBC_99.0");
    sandbox.sh("symgate check --base HEAD").says("verdict: unchanged");
}

#[test]
fn the_base_notices_the_settings_that_decide_what_is_read() {
    if !have(&["git"]) {
        return;
    }
    let sandbox = project("debug: [a, b]\nlibraries: {libt: {path: t.so}}");
    sandbox.sh("mkdir a b; git init -q; commit");
    // The same folder in another spelling, and one more to look in, loosen nothing.
    sandbox.edit("symgate.yaml", "[a, b]", "[b/, a, .]");
    sandbox.sh("symgate check --base HEAD").says("1 library compared");

    sandbox.edit("symgate.yaml", "[b/, a, .]", "a\nlib-dir: b\narch: arm64\ninput-format: nm");
    let findings = sandbox.sh("symgate check --base HEAD --format json").findings();
    assert_eq!(
        findings[0]["change_data"]["settings"],
        json!([
            {"kind": "item-added", "key": "lib-dir", "item": "b"},
            {"kind": "item-removed", "key": "debug", "item": "b"},
            {"kind": "value-changed", "key": "input-format"},
            {"kind": "value-changed", "key": "arch"},
        ])
    );
}
