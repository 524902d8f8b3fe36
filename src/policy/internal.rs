//! A change that only reaches programs through exports which the headers do not offer is a warning,
//! unless a given program imports one of those all the same.

use rustc_hash::FxHashSet;

use crate::finding::{Finding, Level, PathStep, Rule, SymbolName};
use crate::model::{Abi, Internal};

/// Gives each such finding the rule for internal exports. `imported` are the exports of OLD that
/// the given programs use.
pub fn lower(findings: &mut [Finding], old: &Abi, new: &Abi, imported: &FxHashSet<SymbolName>) {
    for finding in findings {
        let is_in_headers = finding.path.first() == Some(&PathStep::Headers);
        if !finding.level.fails() || is_in_headers {
            continue;
        }
        // What is added is for NEW's headers to declare, and all else for OLD's.
        let abi = if finding.rule.is_addition() { new } else { old };
        let Some(internal) = why_internal(finding, abi) else { continue };
        if finding.affected_symbols().any(|symbol| imported.contains(symbol)) {
            continue;
        }
        finding.rule = match internal {
            Internal::Undeclared => Rule::UndeclaredChanged,
            Internal::Private => Rule::PrivateMemberChanged,
        };
        finding.level = Level::Warning;
        finding.repair = None;
    }
}

/// `None` unless it concerns symbols, and all of them are internal.
fn why_internal(finding: &Finding, abi: &Abi) -> Option<Internal> {
    abi.api.as_ref()?;
    let mut last = None;
    for name in finding.affected_symbols() {
        last = Some(abi.symbol((name.name(), name.node()))?.internal?);
    }
    last
}
