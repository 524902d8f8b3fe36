//! libabigail's suppression files cover what they say, and no more.

use crate::support::sandbox::Sandbox;
use crate::support::tools::have;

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
            "[suppress_type]\n name = s\n has_size_change = yes
             has_data_member_inserted_between = {offset_after(a), end}",
            &["struct s"],
        ),
        ("[suppress_type]\n name = s\n has_data_member_inserted_between = {0, 8}", &[]),
        ("[suppress_type]\n name_not_regexp = ^s$", &[]),
        ("[suppress_type]\n name_not_regexp = ^e$", &["struct s"]),
        ("[suppress_type]\n name = s\n soname_regexp = ^libu", &[]),
        ("[suppress_type]\n name = s\n soname_regexp = ^libt", &["struct s"]),
        ("[suppress_type]\n type_kind = class", &["struct s"]),
        ("[suppress_type]\n type_kind = union", &[]),
        ("[suppress_type]\n name = e\n type_kind = typedef", &[]),
        ("# why\n\n[suppress_type]\n name_regexp = ^(x|\\\n s)$", &["struct s"]),
        (
            "[suppress_type]\n name = s\n has_size_change = yes
             has_data_members_inserted_between =\n {{0, 8}, {32\n, 64}}",
            &["struct s"],
        ),
        ("[suppress_type]\n name_regexp =\n[suppress_variable]\n name = count", &["count@@V2"]),
        ("[suppress_type]\n symbol_version_regexp = .*", &[]),
        ("[suppress_type]\n name = s\n type_kind = structure", &[]),
        ("[suppress_type]\n type_kind = enum\n changed_enumerators_regexp = ^X, ^B", &["enum e"]),
        ("[suppress_type]\n type_kind = struct\n has_data_member = {a, b}", &["struct s"]),
        ("[suppress_type]\n type_kind = struct\n has_data_member = {a, n}", &[]),
        ("[suppress_function]\n name = f", &["struct s", "enum e"]),
        ("[allow_type]\n name = s", &["enum e"]),
        ("[suppress_file]\n file_name_regexp = ^new", BREAKS),
    ];
    for (suppressions, excused) in cases {
        assert_excuses(&sandbox, BREAKS, suppressions, excused);
    }

    let foreign = "[suppress_type]\n name = s\n symbol_name = f\n[suppress_function]\n name = none";
    assert_excuses(&sandbox, BREAKS, foreign, &["struct s"]);
    sandbox
        .run("symgate diff old.so new.so --suppressions x.abignore")
        .says("x.abignore:3: [suppress_type] has no key `symbol_name`")
        .says("[suppress_function] at x.abignore:4")
        .lacks("[suppress_type] at");
}

#[test]
fn names_and_kinds_are_libabigails() {
    const BREAKS: &[&str] = &["f", "struct o.in"];

    let sandbox = Sandbox::empty();
    let old = "struct o { struct { int q; } *in; }; void g(struct o *p) {} int f() {}";
    let new = "struct o { struct { long z; int q; } *in; }; void g(struct o *p) {} int f;";
    sandbox.library("old", old, "").library("new", new, "");
    let cases: &[(&str, &[&str])] = &[
        ("[suppress_variable]\n name = f", &[]),
        ("[suppress_function]\n name = f", &["f"]),
        ("[suppress_type]\n name_regexp = in$", &[]),
        ("[suppress_type]\n name_regexp = __anonymous_struct__", &["struct o.in"]),
    ];
    for (suppressions, excused) in cases {
        assert_excuses(&sandbox, BREAKS, suppressions, excused);
    }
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
        ("name_not_regexp = ^typed", &["Node", "gone@@V1", "moved@@V1", "added@@V1"]),
    ];
    for (key, excused) in cases {
        assert_excuses(
            &sandbox,
            BREAKS,
            &format!("[suppress_function]\nlabel = why\n{key}"),
            excused,
        );
    }
}

#[test]
fn an_insertion_counts_by_its_place_and_the_size() {
    let sandbox = Sandbox::empty();
    sandbox.struct_library("old", "int a, b, spare; char data[1];");
    for (new, keys, is_excused) in [
        ("int a, b, spare; char data[1]; int n;", "at = end", false),
        ("int a, b, spare; char data[1]; int n;", "at = end\nhas_size_change = yes", true),
        ("int n, a, b, spare; char data[1];", "at = end\nhas_size_change = yes", false),
        // What else has changed does not count.
        ("int b, a, n; char data[1];", "between = {offset_of(spare), end}", true),
        ("int b, a, spare; char data[1];", "between = {offset_of(spare), end}", false),
        ("int b, a, n; char data[1];", "at = offset_of_first_data_member_regexp(^sp)", true),
        ("int b, a, n; char data[1];", "at = offset_of_last_data_member_regexp(a)", false),
        ("int b, a, n; char data[1];", "at = offset_of(none)", false),
    ] {
        sandbox.struct_library("new", new);
        let file = format!("[suppress_type]\ntype_kind = struct\nhas_data_member_inserted_{keys}");
        assert_excuses(
            &sandbox,
            &["struct s"],
            &file,
            if is_excused { &["struct s"] } else { &[] },
        );
    }

    sandbox.struct_library("new", "int a, b, spare; char data[];");
    let flexible =
        "[suppress_type]\nname = s\nhas_strict_flexible_array_data_member_conversion = yes";
    assert_excuses(&sandbox, &["struct s"], flexible, &[]);
    assert_excuses(
        &sandbox,
        &["struct s"],
        &format!("{flexible}\nhas_size_change = yes"),
        &["struct s"],
    );
}

#[test]
fn a_function_with_aliases_needs_all_its_names_matched() {
    const BREAKS: &[&str] = &["f@@V1", "g@@V1"];

    let sandbox = Sandbox::empty();
    let source = "int f(T n) {} int g(T) __attribute__((alias(\"f\")));";
    sandbox.library("old", &source.replace('T', "int"), "V1 { *; };");
    sandbox.library("new", &source.replace('T', "double"), "V1 { *; };");
    assert_excuses(&sandbox, BREAKS, "[suppress_function]\nname_regexp = f", &[]);
    assert_excuses(&sandbox, BREAKS, "[suppress_function]\nname_regexp = f|g", BREAKS);
    let alone = "[suppress_function]\nname = f\nallow_other_aliases = no";
    assert_excuses(&sandbox, BREAKS, alone, &["f@@V1"]);
}

#[test]
fn a_path_keeps_its_types_in_any_spelling() {
    let sandbox = Sandbox::empty();
    sandbox.write("t.c", "#include \"s.h\"\nvoid f(struct s *p) {}");
    for (name, members) in [("old", "a"), ("new", "b, a")] {
        sandbox.write("inc/s.h", format!("struct s {{ int {members}; }};"));
        sandbox.sh(&format!("so {name} -Iinc t.c"));
    }
    for (pattern, excused) in [("^inc/", &[][..]), ("^/.*/inc/", &[]), ("^src/", &["struct s"])] {
        let section = format!("[suppress_type]\n source_location_not_regexp = {pattern}");
        assert_excuses(&sandbox, &["struct s"], &section, excused);
    }
}

#[test]
fn a_type_of_another_kind_is_no_change_to_the_suppressed_one() {
    let sandbox = Sandbox::empty();
    for (others, subject) in [("", "union u"), ("void g(union u *a, struct s *b) {}", "f")] {
        let shared = format!("union u {{ int a; }}; struct s {{ float b, c; }}; {others}");
        sandbox.library("old", &format!("{shared} void f(union u *p) {{}}"), "");
        sandbox.library("new", &format!("{shared} void f(struct s *p) {{}}"), "");
        assert_eq!(failing_under(&sandbox, "[suppress_type]\n name = u"), [subject]);
    }
}

#[test]
fn a_section_that_only_lacks_has_size_change_is_named() {
    let sandbox = Sandbox::empty();
    sandbox.library("old", "struct s { int a; }; void f(struct s *p) {}", "");
    sandbox.library("new", "struct s { int a, b; }; void f(struct s *p) {}", "");
    sandbox.write("x.ini", "[suppress_type]\n name = s\n has_data_member_inserted_at = end");
    let report = sandbox.run("symgate diff old.so new.so --suppressions x.ini").exits(1);
    report.says("the section at x.ini:1 would cover this with `has_size_change = yes`");
}

#[test]
fn a_class_is_suppressed_with_its_vtable() {
    if !have(&["c++"]) {
        return;
    }
    let sandbox = Sandbox::empty();
    for (name, more) in [("old", ""), ("new", "virtual int g() = 0;")] {
        sandbox.write("c.h", format!("struct c {{ virtual int f(); {more} }};"));
        sandbox.write("c.cpp", "#include \"c.h\"\nint c::f() { return 0; }");
        sandbox.sh(&format!("c++ -g -fPIC -shared c.cpp -o {name}.so"));
    }
    assert_excuses(&sandbox, &["struct c"], "[suppress_type]\n name = other", &[]);
    assert_excuses(&sandbox, &["struct c"], "[suppress_type]\n name = c", &["struct c"]);
}
