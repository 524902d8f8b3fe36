//! What a baseline remembers: releases, accepted changes and removed exports.

use super::lines::{FlowMapping, write_line};
use crate::model::{Accepted, History, Kind, Removed};
use crate::yaml::list;

pub fn write_releases(out: &mut String, history: &History) {
    if !history.releases.is_empty() {
        out.push_str("releases:\n");
    }
    for release in &history.releases {
        let mut fields = FlowMapping::default();
        fields.add_text("name", &release.name);
        fields.add_optional_text("reason", release.reason.as_deref());
        fields.write_as_item(out, "  ");
    }
    if !history.shipped_sonames.is_empty() {
        write_line(out, "", "shipped-sonames", list(&history.shipped_sonames));
    }
}

pub fn write_accepted(out: &mut String, accepted: &[Accepted], is_format_1: bool) {
    // Format 1 would take a waived change for a break.
    let entries = accepted.iter().filter(|entry| !(is_format_1 && entry.waived));
    for (position, entry) in entries.enumerate() {
        if position == 0 {
            out.push_str("accepted:\n");
        }
        let mut fields = FlowMapping::default();
        fields.add_text("rule", &entry.rule);
        fields.add_text("subject", &entry.subject);
        fields.add_text("change", &entry.change);
        fields.add_optional_text("reason", entry.reason.as_deref());
        fields.add_flag("waived", entry.waived);
        fields.add_optional_text("release", entry.release.as_deref());
        if !is_format_1 {
            fields.add_optional_text("edit", entry.edit.as_deref());
        }
        fields.write_as_item(out, "  ");
    }
}

pub fn write_removed(out: &mut String, removed: &[Removed]) {
    if !removed.is_empty() {
        out.push_str("removed:\n");
    }
    for export in removed {
        let mut fields = FlowMapping::default();
        fields.add_text("name", &export.name);
        fields.add_optional_text("node", export.node.as_deref());
        fields.add_optional("kind", export.kind.map(Kind::name));
        fields.add_optional_text("type", export.ty.as_deref());
        fields.write_as_item(out, "  ");
    }
}
