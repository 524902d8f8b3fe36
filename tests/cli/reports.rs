//! Every report format, and what each does with hostile text.

use crate::support::repository;
use crate::support::sandbox::Sandbox;
use crate::support::tools::have;

const HOSTILE: &str = "<script>document.title=1</script>|```\n::error::x\u{1b}[31m";

pub fn assert_snapshot(name: &str, text: &str) {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(repository().join("snapshots"));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name, text));
}

fn sandbox() -> Sandbox {
    Sandbox::copy_of("tests/fixtures/report")
}

#[test]
fn each_format_has_a_snapshot() {
    let sandbox = sandbox();
    for format in ["text", "json", "diff", "markdown", "github", "sarif", "junit", "html"] {
        let report = sandbox.run(&format!("symgate check --format {format}")).exits(1).out;
        // The page's style and script are the same in every report.
        let varying = report.lines().filter(|line| {
            format != "html" || line.contains("symgate: ") || line.contains("id=\"data\"")
        });
        let text =
            varying.collect::<Vec<_>>().join("\n").replace(env!("CARGO_PKG_VERSION"), "VERSION");
        assert_snapshot(&format!("report_{format}"), &text);
    }
    assert_snapshot(
        "release_notes",
        &sandbox.sh("symgate accept --reason 'the 3.0 cleanup'; symgate release 3").out,
    );
    assert_snapshot("help", &sandbox.sh("symgate --help").out);
    assert_snapshot("explain", &sandbox.sh("symgate explain added-to-released-node").out);
}

#[test]
fn one_run_writes_several_reports() {
    let sandbox = sandbox();
    let run = "GITHUB_STEP_SUMMARY=summary.md symgate check --format github --report json=a.json --report markdown=a.md";
    sandbox.run(run).exits(1).says("::error file=old.yaml,line=");
    assert_eq!(sandbox.read("summary.md"), sandbox.read("a.md"));
    assert!(sandbox.read("a.json").contains("\"verdict\": \"breaking\""));
}

#[test]
fn colour_is_for_terminals() {
    if have(&["script"]) {
        let sandbox = sandbox();
        sandbox.run("symgate check").lacks("\u{1b}");
        sandbox
            .run("env -u NO_COLOR TERM=xterm script -qc 'symgate check' /dev/null")
            .says("\u{1b}[31m");
        sandbox
            .run("NO_COLOR=1 TERM=xterm script -qc 'symgate check' /dev/null")
            .says("verdict")
            .lacks("\u{1b}");
    }
}

fn hostile() -> Sandbox {
    let sandbox = Sandbox::empty();
    let quoted = serde_json::to_string(HOSTILE).unwrap();
    sandbox.write(
        "old.yaml",
        format!("format: 1\nlibrary: {quoted}\nsymbols: {{{quoted}: function, f: function}}"),
    );
    sandbox.write("new.yaml", format!("format: 1\nlibrary: {quoted}\nsymbols: {{}}"));
    let waiver = format!("{{rule: symbol-removed, subject: f, reason: {quoted}}}");
    sandbox.write(
        "symgate.yaml",
        format!("libraries: {{t: {{path: new.yaml, baseline: old.yaml}}}}\nwaivers: [{waiver}]"),
    );
    sandbox
}

#[test]
fn users_text_stays_text() {
    let sandbox = hostile();
    let report = |format: &str| {
        sandbox
            .run(&format!("symgate check --format {format}"))
            .exits(1)
            .lacks("\u{1b}")
            .lacks("\n::error::x")
    };
    for format in ["text", "diff", "github", "sarif"] {
        report(format);
    }
    assert_eq!(report("json").json()["findings"][0]["subject"], HOSTILE);
    report("html").lacks("<script>document");
    assert!(
        roxmltree::Document::parse(&report("junit").out)
            .unwrap()
            .descendants()
            .all(|n| !n.has_tag_name("script"))
    );
    let markdown = report("markdown").says("````diff").out;
    assert!(
        markdown.split("````").step_by(2).all(|prose| !prose.contains("<script>")),
        "{markdown}"
    );
}

#[test]
fn markdown_fits_a_comment() {
    let sandbox = Sandbox::empty();
    let library = |n: usize| {
        format!("lib{n}.so.1 p\n")
            + &(0..60).map(|s| format!(" f{s}_{}@Base 1\n", "x".repeat(300))).collect::<String>()
    };
    sandbox.write("old", (0..50).map(library).collect::<String>());
    let markdown = sandbox
        .run("sed s/_x/_y/ old > new; symgate diff old new --format markdown")
        .exits(1)
        .says("left out here")
        .out;
    assert!(markdown.starts_with("## symgate: breaking") && markdown.len() < 65_536);
    assert_eq!(markdown.matches("<details>").count(), markdown.matches("</details>").count());
}

/// The page as a browser has it, after running `script` in it.
fn in_browser(sandbox: &Sandbox, command: &str, script: &str) -> String {
    let page = sandbox.run(&format!("{command} --format html")).out;
    let probe =
        format!("<script>{script}; document.getElementById('data').remove()</script></body>");
    sandbox.write("report.html", page.replace("</body>", &probe));
    // Chromium refuses to start as root with its sandbox on.
    let browser = "chromium --headless --disable-gpu --disable-background-networking --disable-component-update --no-first-run \
        --user-data-dir=profile $([ $(id -u) = 0 ] && echo --no-sandbox) --dump-dom file://$PWD/report.html";
    sandbox.sh(browser).out
}

#[test]
fn the_html_report_works_in_a_browser() {
    if !have(&["chromium"]) {
        return;
    }
    let page = in_browser(&sandbox(), "symgate check", "");
    assert!(
        page.contains("class=\"part moved\"") && page.contains("class=\"node added\""),
        "{page}"
    );
    let page = in_browser(&hostile(), "symgate check", "");
    assert!(
        page.contains("<title>symgate: breaking") && page.contains("&lt;script&gt;document"),
        "{page}"
    );

    let sandbox = Sandbox::empty();
    sandbox
        .write("old", (0..=50_000).map(|n| format!("name_{n}\n")).collect::<String>())
        .write("new", "name_0\n");
    let page = in_browser(&sandbox, "symgate diff old new", "");
    assert!(page.contains("50000 of 50000 findings") && page.matches("<details").count() == 200);
    let search = "const box = document.getElementById('search'); box.value = 'name_4999'; box.dispatchEvent(new Event('input', {bubbles: true}))";
    assert!(in_browser(&sandbox, "symgate diff old new", search).contains("11 of 50000 findings"));
}

#[test]
fn reports_and_files_follow_their_schemas() {
    if have(&["check-jsonschema"]) {
        let sandbox = sandbox();
        sandbox.run("symgate check --report json=report.json").exits(1);
        sandbox.sh("cp $REPO/tests/fixtures/format-1/symgate.yaml config.yaml");
        let validate = |schema: &str, file: &str| {
            sandbox.run(&format!(
                "check-jsonschema --schemafile $REPO/docs/schemas/{schema}.json {file}"
            ))
        };
        for (schema, file) in
            [("report", "report.json"), ("baseline", "old.yaml"), ("config", "config.yaml")]
        {
            validate(schema, file).exits(0);
        }
        validate("baseline", "config.yaml").exits(1);
    }
}
