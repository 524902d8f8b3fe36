//! Every report format, and what each does with hostile text.

use crate::fixtures::assert_snapshot;
use crate::support::sandbox::{Outcome, Sandbox};
use crate::support::tools::have;

/// Markup of HTML, Markdown, GitHub's workflow commands and terminals.
const HOSTILE: &str = "<script>document.title=1</script>|```\n::error::x\u{1b}[31m";

/// A project whose check fails with many kinds of finding.
fn project() -> Sandbox {
    Sandbox::copy_of("tests/fixtures/report")
}

/// A project with hostile text in a soname, a symbol and a waiver's reason.
fn hostile_project() -> Sandbox {
    let text = serde_json::to_string(HOSTILE).unwrap();
    let old = format!("format: 1\nlibrary: {text}\nsymbols: {{{text}: function, f: function}}");
    let new = format!("format: 1\nlibrary: {text}\nsymbols: {{}}");
    let config = format!(
        "libraries: {{t: {{path: new.yaml, baseline: old.yaml}}}}\n\
         waivers: [{{rule: symbol-removed, subject: f, reason: {text}}}]"
    );
    let sandbox = Sandbox::empty();
    sandbox.write("old.yaml", old).write("new.yaml", new).write("symgate.yaml", config);
    sandbox
}

#[test]
fn each_format_has_a_snapshot() {
    let sandbox = project();
    for format in ["text", "json", "diff", "markdown", "github", "sarif", "junit", "html"] {
        let report = sandbox.run(&format!("symgate check --format {format}")).exits(1).out;
        let mut lines: Vec<&str> = report.lines().collect();
        if format == "html" {
            // The page's style and script are the same in every report.
            lines.retain(|line| line.contains("symgate: ") || line.contains("id=\"data\""));
        }
        let text = lines.join("\n").replace(env!("CARGO_PKG_VERSION"), "VERSION");
        assert_snapshot(&format!("report_{format}"), &text);
    }
    let notes = sandbox.sh("symgate accept --reason 'the 3.0 cleanup'; symgate release 3").out;
    assert_snapshot("release_notes", &notes);
    assert_snapshot("help", &sandbox.sh("symgate --help").out);
    assert_snapshot("explain", &sandbox.sh("symgate explain added-to-released-node").out);
}

#[test]
fn one_run_writes_several_reports() {
    let sandbox = project();
    let check = "GITHUB_STEP_SUMMARY=summary.md \
        symgate check --format github --report json=a.json --report markdown=a.md";
    sandbox.run(check).exits(1).says("::error file=old.yaml,line=");
    assert_eq!(sandbox.read("summary.md"), sandbox.read("a.md"));
    assert!(sandbox.read("a.json").contains("\"verdict\": \"breaking\""));
}

#[test]
fn colour_is_for_terminals() {
    const IN_TERMINAL: &str = "TERM=xterm script -qc 'symgate check' /dev/null";

    if !have(&["script"]) {
        return;
    }
    let sandbox = project();
    sandbox.run("symgate check").lacks("\u{1b}");
    sandbox.run(&format!("env -u NO_COLOR {IN_TERMINAL}")).says("\u{1b}[31m");
    sandbox.run(&format!("NO_COLOR=1 {IN_TERMINAL}")).says("verdict").lacks("\u{1b}");
}

/// A report that has neither the hostile text's colour code nor its workflow command.
#[track_caller]
fn harmless_report(sandbox: &Sandbox, format: &str) -> Outcome {
    let report = sandbox.run(&format!("symgate check --format {format}")).exits(1);
    report.lacks("\u{1b}").lacks("\n::error::x")
}

#[test]
fn users_text_stays_text() {
    let sandbox = hostile_project();
    for format in ["text", "diff", "github", "sarif"] {
        harmless_report(&sandbox, format);
    }
    assert_eq!(harmless_report(&sandbox, "json").findings()[0]["subject"], HOSTILE);
    harmless_report(&sandbox, "html").lacks("<script>document");

    let junit = harmless_report(&sandbox, "junit").out;
    let document = roxmltree::Document::parse(&junit).unwrap();
    assert!(document.descendants().all(|node| !node.has_tag_name("script")));

    let markdown = harmless_report(&sandbox, "markdown").says("````diff").out;
    for outside_fences in markdown.split("````").step_by(2) {
        assert!(!outside_fences.contains("<script>"), "{markdown}");
    }
}

#[test]
fn markdown_fits_a_comment() {
    const GITHUB_COMMENT_LIMIT: usize = 65_536;

    let mut symbols = String::new();
    for library in 0..50 {
        symbols += &format!("lib{library}.so.1 p\n");
        for function in 0..60 {
            symbols += &format!(" f{function}_{}@Base 1\n", "x".repeat(300));
        }
    }
    let sandbox = Sandbox::empty();
    sandbox.write("old", &symbols).write("new", symbols.replace("_x", "_y"));

    let report = sandbox.run("symgate diff old new --format markdown");
    let markdown = report.exits(1).says("left out here").out;
    assert!(markdown.starts_with("## symgate: breaking"));
    assert!(markdown.len() < GITHUB_COMMENT_LIMIT);
    assert_eq!(markdown.matches("<details>").count(), markdown.matches("</details>").count());
}

/// The page as a browser has it, after running `script` in it.
fn in_browser(page: &str, script: &str) -> Outcome {
    // Without its data, the page holds only what it shows.
    let ending =
        format!("<script>{script}; document.getElementById('data').remove()</script></body>");
    let sandbox = Sandbox::empty();
    sandbox.write("report.html", page.replace("</body>", &ending));
    // Chromium refuses to start as root with its sandbox on.
    sandbox.sh("chromium --headless --disable-gpu --no-first-run --user-data-dir=profile \
        --disable-background-networking --disable-component-update \
        $([ $(id -u) = 0 ] && echo --no-sandbox) --dump-dom file://$PWD/report.html")
}

#[test]
fn the_html_report_works_in_a_browser() {
    if !have(&["chromium"]) {
        return;
    }
    let page = project().run("symgate check --format html").out;
    in_browser(&page, "").says("class=\"part moved\"").says("class=\"node added\"");

    let page = hostile_project().run("symgate check --format html").out;
    in_browser(&page, "").says("<title>symgate: breaking").says("&lt;script&gt;document");
}

#[test]
fn a_long_html_report_shows_a_part_and_searches_all() {
    const SEARCH: &str = "const box = document.getElementById('search');
        box.value = 'name_4999';
        box.dispatchEvent(new Event('input', {bubbles: true}))";

    if !have(&["chromium"]) {
        return;
    }
    let sandbox = Sandbox::empty();
    sandbox.sh("seq -f name_%g 0 50000 > old; echo name_0 > new");
    let page = sandbox.run("symgate diff old new --format html").out;

    let shown = in_browser(&page, "").says("50000 of 50000 findings").out;
    assert_eq!(shown.matches("<details").count(), 200);
    in_browser(&page, SEARCH).says("11 of 50000 findings");
}

#[test]
fn an_html_report_on_several_libraries_has_a_table_and_links() {
    const FOLLOW: &str = "location.hash = '#/libt.so.1/type-layout-changed/struct%20outer';
        followAddress()";

    if !have(&["chromium"]) {
        return;
    }
    let sandbox = Sandbox::empty();
    for (side, members) in [("old", "a"), ("new", "a, b")] {
        let outer = "struct outer { struct inner i; int z; }; void f(struct outer *p) {}";
        sandbox.library("t", &format!("struct inner {{ int {members}; }}; {outer}"), "");
        sandbox
            .sh(&format!("mkdir {side}; mv t.so {side}; so {side}/u t.c -s -Wl,-soname,libu.so"));
    }
    let page = sandbox.run("symgate diff old new --format html").exits(1).out;
    let shown = in_browser(&page, "").says("<a class=\"text\" href=\"#/libt.so.1\">");
    shown.says("in libt.so.1, and 1 more because of it").lacks("id=\"linked\"");
    in_browser(&page, FOLLOW).says("id=\"linked\"").says("Show all libraries</a>");
}

#[test]
fn the_history_works_in_a_browser_and_follows_its_schema() {
    if !have(&["chromium", "check-jsonschema"]) {
        return;
    }
    let sandbox = Sandbox::empty();
    sandbox.library("a", "int f(){} int g(){}", "").library("b", "int f(){}", "");
    let history = "symgate history 1=a.so '<b>2</script>=b.so' --format";
    let page = sandbox.sh(&format!("{history} html")).out;
    let shown = in_browser(&page, "").says("class=\"marker breaking unannounced\"");
    shown.says("<b class=\"\">&lt;b&gt;2&lt;/script&gt;</b>").says("class=\"span text removed\"");
    sandbox.sh(&format!("{history} json -o history.json"));
    validate(&sandbox, "history", "history.json").exits(0);
}

fn validate(sandbox: &Sandbox, schema: &str, file: &str) -> Outcome {
    sandbox.run(&format!("check-jsonschema --schemafile $REPO/docs/schemas/{schema}.json {file}"))
}

#[test]
fn reports_and_files_follow_their_schemas() {
    if !have(&["check-jsonschema"]) {
        return;
    }
    let sandbox = project();
    sandbox.run("symgate check --report json=report.json").exits(1);
    sandbox.sh("cp $REPO/tests/fixtures/format-1/symgate.yaml config.yaml");

    validate(&sandbox, "report", "report.json").exits(0);
    validate(&sandbox, "baseline", "old.yaml").exits(0);
    validate(&sandbox, "config", "config.yaml").exits(0);
    validate(&sandbox, "baseline", "config.yaml").exits(1);
}
