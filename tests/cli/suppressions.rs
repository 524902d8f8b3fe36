//! libabigail's suppression files cover what they say, and no more.

use crate::support::sandbox::Sandbox;

/// The subjects of the findings that fail the gate under a suppression file, in order.
fn failing_under(sandbox: &Sandbox, suppressions: &str) -> Vec<String> {
    sandbox.write("x.abignore", suppressions);
    let report = sandbox.run("symgate diff old.so new.so --suppressions x.abignore --format json");
    let mut subjects = Vec::new();
    for finding in report.findings() {
        if finding["level"] == "breaking" || finding["level"] == "violation" {
            subjects.push(finding["subject"].as_str().unwrap().to_owned());
        }
    }
    subjects
}

/// Asserts that a suppression file excuses these of the `breaks`, and leaves the others.
#[track_caller]
fn assert_excuses(sandbox: &Sandbox, breaks: &[&str], suppressions: &str, excused: &[&str]) {
    let mut expected = breaks.to_vec();
    expected.retain(|subject| !excused.contains(subject));
    assert_eq!(failing_under(sandbox, suppressions), expected, "{suppressions}");
}

#[test]
fn each_key_narrows_its_section() {
    const BREAKS: &[&str] = &["count@@V2", "gone_1@@V2", "struct s", "enum e"];

    let sandbox = Sandbox::empty();
    let old = "struct s { int a, b; }; enum e { A, B }; void f(struct s *p, enum e x) {}
        int gone_1(){} int count;";
    let new = "struct s { int a, n, b; }; enum e { A, N, B }; void f(struct s *p, enum e x) {}";
    let script = "V1 { f; }; V2 { *; };";
    sandbox.library("old", old, script).library("new", new, script);

    let cases: &[(&str, &[&str])] = &[
        ("[suppress_function]\n name_regexp = ^gone_ ; a comment", &["gone_1@@V2"]),
        ("[suppress_function]\n name = count", &[]),
        ("[suppress_variable]\n symbol_version = V2", &["count@@V2"]),
        ("[suppress_variable]\n name = count\n change_kind = added-variable", &[]),
        ("[suppress_variable]\n name = count\n change_kind = deleted-variable", &["count@@V2"]),
        ("[suppress_type]\n type_kind = enum\n changed_enumerators = B", &["enum e"]),
        ("[suppress_type]\n type_kind = enum\n changed_enumerators = A", &[]),
        ("[suppress_type]\n name = s\n has_data_member_inserted_at = end", &[]),
        (
            "[suppress_type]\n name = s\n has_data_member_inserted_between = {offset_after(a), end}",
            &["struct s"],
        ),
        ("[suppress_type]\n name = s\n has_data_member_inserted_between = {0, 8}", &[]),
        ("[suppress_type]\n name_not_regexp = ^s$", &["enum e"]),
        ("[suppress_type]\n name = s\n soname_regexp = ^libu", &[]),
        ("[suppress_type]\n name = s\n soname_regexp = ^libt", &["struct s"]),
        ("[suppress_type]\n type_kind = class", &["struct s"]),
        ("[suppress_type]\n type_kind = union", &[]),
        ("[suppress_type]\n name = e\n type_kind = typedef", &["enum e"]),
        ("# why\n\n[suppress_type]\n name_regexp = ^(x|\\\n s)$", &["struct s"]),
        (
            "[suppress_type]\n name = s\n has_data_members_inserted_between = {{0, 8}, {32\n, 64}}",
            &["struct s"],
        ),
        ("[suppress_file]\n file_name_regexp = ^new", BREAKS),
    ];
    for (suppressions, excused) in cases {
        assert_excuses(&sandbox, BREAKS, suppressions, excused);
    }

    let unsupported = "[suppress_type]\n name = s\n accessed_through = pointer";
    assert_excuses(&sandbox, BREAKS, unsupported, &[]);
    sandbox
        .run("symgate diff old.so new.so --suppressions x.abignore")
        .says("x.abignore:3: the key `accessed_through`");
}

#[test]
fn kinds_of_change_and_nodes() {
    const BREAKS: &[&str] = &["Node", "gone@@V1", "moved@@V1", "typed@@V1", "added@@V1"];

    let sandbox = Sandbox::empty();
    sandbox.library(
        "old",
        "int gone(){} int moved(){} int typed(int n){} int z(){}",
        "V1 { gone; moved; typed; }; Node { z; };",
    );
    sandbox.library(
        "new",
        "int moved(){} int typed(float n){} int added(){}",
        "V1 { typed; added; }; V2 { moved; };",
    );
    let cases: &[(&str, &[&str])] = &[
        ("name = none", &[]),
        ("change_kind = all", BREAKS),
        ("change_kind = added-function", &["added@@V1"]),
        ("change_kind = deleted-function", &["Node", "gone@@V1", "moved@@V1"]),
        ("change_kind = function-subtype-change", &["typed@@V1"]),
        ("symbol_name = gone", &["gone@@V1"]),
        ("symbol_version = Node", &["Node"]),
        ("name_not_regexp = ^typed", &["gone@@V1", "moved@@V1", "added@@V1"]),
    ];
    for (key, excused) in cases {
        assert_excuses(&sandbox, BREAKS, &format!("[suppress_function]\n{key}"), excused);
    }
}

#[test]
fn an_insertion_excuses_only_the_moves_that_it_causes() {
    const AT_END: &str = "[suppress_type]\nhas_data_member_inserted_at = end";
    const ANYWHERE: &str = "[suppress_type]\nhas_data_member_inserted_between = {0, end}";

    let sandbox = Sandbox::empty();
    sandbox.struct_library("old", "int a, b, reserved;");

    sandbox.struct_library("new", "int a, b, reserved, n;");
    assert!(failing_under(&sandbox, AT_END).is_empty());

    for excused in [
        "int a, b, n, more;",
        "int a, n, b, reserved;",
        "unsigned a; int n, b, reserved;",
        "unsigned x; int n, b, reserved;",
    ] {
        sandbox.struct_library("new", excused);
        assert!(failing_under(&sandbox, ANYWHERE).is_empty(), "{excused}");
    }
    for breaking in [
        "float a; int n, b, reserved;",
        "float x; int n, b, reserved;",
        "int b, a, reserved, n;",
        "int a; short n, more; int reserved;",
    ] {
        sandbox.struct_library("new", breaking);
        assert_eq!(failing_under(&sandbox, ANYWHERE), ["struct s"], "{breaking}");
    }
}
