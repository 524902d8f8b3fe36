//! JUnit XML: a suite for each library, and a case for each finding above `compatible`.

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::wording::{level_word, paragraph};
use super::{Report, Section};
use crate::finding::{Finding, Verdict};
use crate::text::printable;

pub fn render(report: &Report) -> String {
    let mut junit = quick_junit::Report::new("symgate");
    junit.add_test_suites(report.sections.iter().map(suite));
    if !report.errors.is_empty() {
        let mut inputs = TestSuite::new("inputs");
        for (index, error) in report.errors.iter().enumerate() {
            let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
            status.set_message(error.to_string());
            inputs.add_test_case(TestCase::new(format!("unreadable file {}", index + 1), status));
        }
        junit.add_test_suite(inputs);
    }
    junit.to_string().unwrap_or_default()
}

fn suite(section: &Section) -> TestSuite {
    let library = printable(&section.comparison.library).into_owned();
    let mut suite = TestSuite::new(&*library);
    for finding in section.findings().iter().filter(|finding| finding.is_notable()) {
        suite.add_test_case(case(finding, &library));
    }
    let verdict = section.comparison.verdict();
    if verdict.passes() {
        let mut passed = TestCase::new(verdict.name(), TestCaseStatus::success());
        passed.set_classname(&*library).set_system_out(section.account_text());
        suite.add_test_case(passed);
    }
    suite
}

fn case(finding: &Finding, library: &str) -> TestCase {
    let lines = paragraph(finding);
    let mut status = match finding.verdict() {
        Verdict::Breaking | Verdict::Violation => {
            TestCaseStatus::non_success(NonSuccessKind::Failure)
        }
        Verdict::Inconclusive => TestCaseStatus::non_success(NonSuccessKind::Error),
        _ => TestCaseStatus::success(),
    };
    status.set_type(level_word(finding)).set_message(&*lines[0]).set_description(lines.join("\n"));
    let mut case = TestCase::new(
        format!("{}: {}", finding.rule.name(), printable(finding.subject.key())),
        status,
    );
    case.set_classname(library);
    if finding.verdict() == Verdict::Compatible {
        case.set_system_out(lines.join("\n"));
    }
    case
}
