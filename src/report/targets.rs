//! One finding for all the targets of a library that it holds for.

use std::mem;

use rustc_hash::FxHashMap;

use super::Section;
use crate::finding::{Observation, verdict_of};

/// Leaves each finding under the first target that has it.
pub fn fold(sections: &mut [Section]) {
    let mut places: FxHashMap<_, (usize, usize)> = FxHashMap::default();
    for index in 0..sections.len() {
        let Some(target) = sections[index].target.clone() else { continue };
        let library = sections[index].comparison.library.clone();
        let mut repeated = Vec::new();
        for mut finding in mem::take(&mut sections[index].comparison.findings) {
            let what = (finding.rule, finding.subject.key().to_owned(), finding.change.key());
            let key = (library.clone(), what, finding.level, finding.exemption.clone());
            let own_place = (index, sections[index].comparison.findings.len());
            let (section, position) = *places.entry(key).or_insert(own_place);
            if section == index {
                finding.targets.push(target.clone());
                sections[index].comparison.findings.push(finding);
            } else {
                sections[section].comparison.findings[position].targets.push(target.clone());
                repeated.push(finding);
            }
        }
        if !repeated.is_empty() {
            let comparison = &mut sections[index].comparison;
            comparison.reported_elsewhere = Some(verdict_of(&repeated));
            comparison
                .observations
                .push(Observation::ReportedElsewhere { findings: repeated.len() });
        }
    }
}
