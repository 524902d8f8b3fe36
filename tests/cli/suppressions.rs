//! libabigail's suppression files cover what they say, and no more.

use crate::support::sandbox::Sandbox;

/// The first letters of the breaks that are left under a suppression file.
fn left(sandbox: &Sandbox, sections: &str) -> String {
    sandbox.write("x.abignore", sections);
    let report =
        sandbox.run("symgate diff old.so new.so --suppressions x.abignore --format json").json();
    let failing = report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|f| f["level"] == "breaking" || f["level"] == "violation");
    failing.map(|finding| &finding["subject"].as_str().unwrap()[..1]).collect()
}

#[test]
fn each_key_narrows_its_section() {
    let sandbox = Sandbox::empty();
    let build = |side, types: &str, more: &str| {
        let source = format!("{types} void f(struct s *p, enum e x) {{}} {more}");
        sandbox.library(side, &source, "V1 { f; }; V2 { *; };");
    };
    build("old", "struct s { int a, b; }; enum e { A, B };", "int gone_1(){} int count;");
    build("new", "struct s { int a, n, b; }; enum e { A, N, B };", "");
    for (sections, expected) in [
        ("[suppress_function]\n name_regexp = ^gone_ ; a comment", "cse"),
        ("[suppress_function]\n name = count", "cgse"),
        ("[suppress_variable]\n symbol_version = V2", "gse"),
        ("[suppress_variable]\n name = count\n change_kind = added-variable", "cgse"),
        ("[suppress_variable]\n name = count\n change_kind = deleted-variable", "gse"),
        ("[suppress_type]\n type_kind = enum\n changed_enumerators = B", "cgs"),
        ("[suppress_type]\n type_kind = enum\n changed_enumerators = A", "cgse"),
        ("[suppress_type]\n name = s\n has_data_member_inserted_at = end", "cgse"),
        (
            "[suppress_type]\n name = s\n has_data_member_inserted_between = {offset_after(a), end}",
            "cge",
        ),
        ("[suppress_type]\n name = s\n has_data_member_inserted_between = {0, 8}", "cgse"),
        ("[suppress_type]\n name_not_regexp = ^s$", "cgs"),
        ("[suppress_type]\n name = s\n soname_regexp = ^libu", "cgse"),
        ("[suppress_type]\n name = s\n soname_regexp = ^libt", "cge"),
        ("[suppress_type]\n type_kind = class", "cge"),
        ("[suppress_type]\n type_kind = union", "cgse"),
        ("[suppress_type]\n name = e\n type_kind = typedef", "cgs"),
        ("# why\n\n[suppress_type]\n name_regexp = ^(x|\\\n s)$", "cge"),
        (
            "[suppress_type]\n name = s\n has_data_members_inserted_between = {{0, 8}, {32\n, 64}}",
            "cge",
        ),
        ("[suppress_file]\n file_name_regexp = ^new", ""),
        ("[suppress_type]\n name = s\n accessed_through = pointer", "cgse"),
    ] {
        assert_eq!(left(&sandbox, sections), expected, "{sections}");
    }
    sandbox
        .run("symgate diff old.so new.so --suppressions x.abignore")
        .says("x.abignore:3: the key `accessed_through`");
}

#[test]
fn kinds_of_change_and_nodes() {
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
    for (keys, expected) in [
        ("name = none", "Ngmta"),
        ("change_kind = all", ""),
        ("change_kind = added-function", "Ngmt"),
        ("change_kind = deleted-function", "ta"),
        ("change_kind = function-subtype-change", "Ngma"),
        ("symbol_name = gone", "Nmta"),
        ("symbol_version = Node", "gmta"),
        ("name_not_regexp = ^typed", "Nt"),
    ] {
        assert_eq!(left(&sandbox, &format!("[suppress_function]\n{keys}")), expected, "{keys}");
    }
}

#[test]
fn an_insertion_excuses_only_the_moves_that_it_causes() {
    let sandbox = Sandbox::empty();
    let build = |side, members: &str| sandbox.struct_library(side, members);
    build("old", "int a, b, reserved;");
    let anywhere = "has_data_member_inserted_between = {0, end}";
    for (members, keys, expected) in [
        ("int a, b, reserved, n;", "has_data_member_inserted_at = end", ""),
        ("int a, b, n, more;", anywhere, ""),
        ("int a, n, b, reserved;", anywhere, ""),
        ("unsigned a; int n, b, reserved;", anywhere, ""),
        ("float a; int n, b, reserved;", anywhere, "s"),
        ("float x; int n, b, reserved;", anywhere, "s"),
        ("unsigned x; int n, b, reserved;", anywhere, ""),
        ("int b, a, reserved, n;", anywhere, "s"),
        ("int a; short n, more; int reserved;", anywhere, "s"),
    ] {
        build("new", members);
        assert_eq!(left(&sandbox, &format!("[suppress_type]\n{keys}")), expected, "{members}");
    }
}
