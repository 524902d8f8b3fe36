//! What a Linux kernel checks of each symbol before it loads a module.

use super::matching::{Matching, SymbolPair};
use super::sides::Sides;
use crate::finding::change::SymbolChange;
use crate::finding::{Finding, Repair, Rule};
use crate::model::KernelExport;

pub fn compare(sides: &Sides, matching: &Matching, findings: &mut Vec<Finding>) {
    for &SymbolPair { old, new } in &matching.bound {
        let (Some(before), Some(after)) = (&old.kernel, &new.kernel) else { continue };
        for (rule, change) in changes(before, after) {
            let mut finding = Finding::of_symbol(rule, old, change);
            if rule == Rule::SymbolReversioned {
                finding.repair = Some(Repair::RestoreChecksum);
            }
            findings.push(finding.with_exemption(sides.exemption(old)));
        }
    }
}

fn changes(old: &KernelExport, new: &KernelExport) -> Vec<(Rule, SymbolChange)> {
    let mut changes = Vec::new();
    if let (Some(old), Some(new)) = (old.checksum, new.checksum)
        && old != new
    {
        changes.push((Rule::SymbolReversioned, SymbolChange::ChecksumChanged { old, new }));
    }
    if old.is_gpl_only != new.is_gpl_only {
        let change = SymbolChange::LicenceChanged { is_gpl_only: new.is_gpl_only };
        changes.push((rule_for(new.is_gpl_only), change));
    }
    if old.namespace != new.namespace {
        let change = SymbolChange::NamespaceChanged { new: new.namespace.clone() };
        changes.push((rule_for(new.namespace.is_some()), change));
    }
    changes
}

fn rule_for(is_restricted: bool) -> Rule {
    if is_restricted { Rule::ExportRestricted } else { Rule::LinkageChanged }
}
