//! The Rust API gives as values what the command prints.

use std::error::Error as _;

use symgate::{ErrorKind, Format, Gate, Input, Level, Options, Report, SubjectKind, Verdict};

use crate::support::sandbox::Sandbox;

/// From old.so to new.so, `struct s` grows, `gone` is removed and `fresh` is added.
fn two_versions() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.library("old", "struct s { int a; }; void f(struct s *p) {} void gone(int x) {}", "");
    sandbox.library("new", "struct s { int a, b; }; void f(struct s *p) {} void fresh() {}", "");
    sandbox
}

fn compare(sandbox: &Sandbox, options: &Options) -> Report {
    let old = options.load(sandbox.path("old.so")).unwrap();
    let new = options.load(sandbox.path("new.so")).unwrap();
    symgate::compare(&old, &new).unwrap()
}

fn rules(report: &Report) -> Vec<&str> {
    report.findings().map(|finding| finding.rule()).collect()
}

#[test]
fn findings_are_values() {
    let report = compare(&two_versions(), &Options::new());
    assert_eq!(report.verdict(), Verdict::Breaking);
    assert_eq!(rules(&report), ["symbol-removed", "type-layout-changed", "symbol-added"]);

    let layout = report.findings().nth(1).unwrap();
    assert_eq!(layout.library(), "libt.so.1");
    assert_eq!(layout.level(), Level::Breaking);
    assert_eq!(layout.subject(), "struct s");
    assert_eq!(layout.subject_kind(), SubjectKind::Type);
    assert_eq!(layout.details(), ["size 4 -> 8 bytes", "+ b: int at offset 4"]);
    assert_eq!(layout.change(), "size 4 -> 8 bytes; + b: int at offset 4");
    assert_eq!(layout.symbols().collect::<Vec<_>>(), ["f"]);
    assert_eq!(layout.location(), Some(("new.h", 1)));
    assert_eq!(layout.to_string(), "struct s changed layout");
    assert!(layout.repair().unwrap().contains("library-allocated: [s]"));
    assert_eq!(report.findings().last().unwrap().repair(), None);
}

#[test]
fn each_format_is_what_the_command_writes() {
    let sandbox = two_versions();
    let report = compare(&sandbox, &Options::new());
    let sides =
        format!("'{}' '{}'", sandbox.path("old.so").display(), sandbox.path("new.so").display());
    for (format, name) in [
        (Format::Text, "text"),
        (Format::Json, "json"),
        (Format::Diff, "diff"),
        (Format::Markdown, "markdown"),
        (Format::Github, "github"),
        (Format::Sarif, "sarif"),
        (Format::Junit, "junit"),
        (Format::Html, "html"),
    ] {
        let printed = sandbox.run(&format!("symgate diff {sides} --format {name}")).exits(1).out;
        assert_eq!(symgate::render(&report, format), printed, "{name}");
    }
}

#[test]
fn a_baseline_is_what_dump_writes_and_stands_for_its_library() {
    let sandbox = two_versions();
    let text = symgate::load(sandbox.path("old.so")).unwrap().baseline().unwrap();
    assert_eq!(text, sandbox.sh("symgate dump old.so").out);

    sandbox.write("old.yaml", text);
    let old = symgate::load(sandbox.path("old.yaml")).unwrap();
    let new = symgate::load(sandbox.path("new.so")).unwrap();
    assert_eq!(
        rules(&symgate::compare(&old, &new).unwrap()),
        rules(&compare(&sandbox, &Options::new()))
    );
}

#[test]
fn comparing_leaves_its_inputs_as_they_were() {
    let sandbox = two_versions();
    sandbox.sh(
        "mkdir all; cp new.so all; cc -shared -fPIC -w new.c -Wl,-soname,libu.so.1 -o all/u.so",
    );
    let one = symgate::load(sandbox.path("old.so")).unwrap();
    let all = symgate::load(sandbox.path("all")).unwrap();
    assert_eq!(symgate::compare(&one, &all).unwrap().verdict(), Verdict::Breaking);
    assert_eq!(all.library_names().collect::<Vec<_>>(), ["libt.so.1", "libu.so.1"]);
    assert_eq!(all.baseline().unwrap(), sandbox.sh("symgate dump all").out);
}

#[test]
fn options_apply_and_the_report_says_what_they_left_out() {
    let sandbox = two_versions();
    let report = compare(&sandbox, &Options::new().opaque("s"));
    assert_eq!(rules(&report), ["symbol-removed", "symbol-added"]);
    assert_eq!(report.not_compared(), ["libt.so.1: 1 type listed under `opaque`: s"]);
    assert!(report.covers_types());
    let report = compare(&sandbox, &Options::new().symbols_only(true));
    assert!(!report.covers_types());
    assert_eq!(
        report.not_compared(),
        ["libt.so.1: signatures and layouts (no types: only symbols were asked for)"]
    );

    sandbox.write("odd.ini", "[suppress_everything]");
    sandbox.write(
        "symgate.yaml",
        "library-allocated: s\nsuppressions: odd.ini\n\
         waivers: [{rule: symbol-removed, subject: gone, reason: never used}]",
    );
    let report = compare(&sandbox, &Options::from_config(sandbox.path("symgate.yaml")).unwrap());
    assert_eq!(report.verdict(), Verdict::Compatible, "{report}");
    assert_eq!(report.findings().next().unwrap().exemption(), Some("never used"));
    assert!(report.warnings()[0].contains("odd.ini:1: there is no section [suppress_everything]"));
}

#[test]
fn an_unreadable_file_in_a_folder_is_no_pass() {
    let sandbox = two_versions();
    sandbox.sh("mkdir all; cp old.so all; head -c 100 new.so > all/libcut.so.1");
    let all = symgate::load(sandbox.path("all")).unwrap();
    let report = symgate::compare(&all, &all).unwrap();
    assert_eq!(report.verdict(), Verdict::Inconclusive);
    assert_eq!(report.exit_code(), 2);
    assert_eq!(report.errors()[0].kind(), ErrorKind::Damaged);
    assert_eq!(all.baseline().unwrap_err().kind(), ErrorKind::Damaged);
}

#[test]
fn errors_have_a_kind_and_a_place() {
    let sandbox = Sandbox::empty();
    let missing = symgate::load(sandbox.path("absent.so")).unwrap_err();
    assert_eq!(missing.kind(), ErrorKind::Io);
    assert_eq!(missing.file(), sandbox.path("absent.so").to_str());
    assert_eq!(format!("{missing:?}"), missing.to_string());
    let no_folder = symgate::build_cdylib(sandbox.path("absent"), "t").unwrap_err();
    assert_eq!(no_folder.message(), "there is no such folder");
    assert!(missing.source().unwrap().is::<std::io::Error>());

    sandbox.write("symgate.yaml", "format: 1\nheadres: include");
    let misspelled = Options::from_config(sandbox.path("symgate.yaml")).unwrap_err();
    assert_eq!(misspelled.kind(), ErrorKind::Settings);
    assert_eq!(misspelled.line(), Some(2));
    assert_eq!(misspelled.message(), "unknown key `headres`");
    assert_eq!(misspelled.hint(), Some("did you mean `headers`?"));

    sandbox.write("future.yaml", "format: 99\nsymbols: {}");
    assert_eq!(symgate::load(sandbox.path("future.yaml")).unwrap_err().kind(), ErrorKind::Input);
}

#[test]
fn a_gate_reports_checks_and_accepts() {
    let sandbox = two_versions();
    sandbox.sh("cp old.so t.so; symgate init t.so; cp new.so t.so");
    let gate = Gate::new(sandbox.path("symgate.yaml")).library("libt").locked(true);
    let report = gate.report().unwrap();
    assert_eq!(rules(&report), ["symbol-removed", "type-layout-changed", "symbol-added"]);
    assert!(symgate::render(&report, Format::Diff).contains("\n+  fresh:"));

    assert_eq!(gate.accept(Some(" ")).unwrap_err().kind(), ErrorKind::Settings);
    assert_eq!(gate.accept(Some("a new design")).unwrap(), Verdict::Compatible);
    assert_eq!(gate.check().unwrap(), Verdict::Unchanged);
}

/// It fails to compile if a value cannot be handed to another thread.
const _: () = {
    const fn is_shareable<T: Send + Sync>() {}
    is_shareable::<(Input, Options, Report, Gate, symgate::Error)>();
};
