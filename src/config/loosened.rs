//! The ways in which one set of settings lets more pass than another, for `check --base`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rustc_hash::FxHashSet;

use super::options::{ApiOptions, Options, ReadOptions};
use crate::finding::Rule;
use crate::finding::change::Loosening;
use crate::names::Overrides;
use crate::normalize::Declarations;
use crate::policy::{Action, PolicyOptions};
use crate::read::Detail;
use crate::release::advice::Versioning;

pub fn loosened(old: &Options, new: &Options) -> Vec<Loosening> {
    // With no `..`, a new setting does not compile until it is judged here.
    let Options { read, policy, max_requires, versioning } = new;
    let ReadOptions {
        detail,
        api,
        headers,
        debug,
        debuginfod,
        lib_dir,
        input_format,
        arch,
        declarations,
        keeps_written_types: _,
    } = read;
    let Declarations {
        public,
        opaque,
        library_allocated,
        private_nodes,
        interface,
        optional,
        ignored_constants,
        size_prefixed,
        reserved,
        end_markers,
    } = declarations;
    let PolicyOptions { levels, waivers, suppressions, used_by, only_used, consumer } = policy;
    let old_declarations = &old.read.declarations;

    let mut found = Loosenings::default();
    found.gained("opaque", old_declarations.opaque.patterns(), opaque.patterns());
    found.gained(
        "library-allocated",
        old_declarations.library_allocated.patterns(),
        library_allocated.patterns(),
    );
    found.gained(
        "private-nodes",
        old_declarations.private_nodes.patterns(),
        private_nodes.patterns(),
    );
    found.gained("suppressions", &shown(&old.policy.suppressions), &shown(suppressions));
    found.lost("public", old_declarations.public.patterns(), public.patterns());
    found.lost("interface", old_declarations.interface.patterns(), interface.patterns());
    found.gained("optional", old_declarations.optional.patterns(), optional.patterns());
    found.gained(
        "size-prefixed",
        old_declarations.size_prefixed.patterns(),
        size_prefixed.patterns(),
    );
    found.widened("ignore-constants", &old_declarations.ignored_constants, ignored_constants);
    found.widened("reserved", &old_declarations.reserved, reserved);
    found.widened("end-markers", &old_declarations.end_markers, end_markers);
    found.changed_api(&old.read.api, api);
    found.lost("max-requires", &old.max_requires, max_requires);
    let old_waivers = FxHashSet::from_iter(&old.policy.waivers);
    for waiver in waivers {
        if !old_waivers.contains(waiver) {
            found.0.push(Loosening::WaiverAdded {
                rule: waiver.rule,
                subject: waiver.subject.clone(),
                reason: waiver.reason.clone(),
            });
        }
    }
    // Without `headers`, every header is public.
    if old.read.headers.is_empty() {
        for path in shown(headers) {
            found.0.push(Loosening::HeadersIntroduced { path });
        }
    } else if !headers.is_empty() {
        found.lost("headers", &shown(&old.read.headers), &shown(headers));
    }
    if *only_used {
        found.lost("used-by", &shown(&old.policy.used_by), &shown(used_by));
    }
    if old.read.detail == Detail::Types && *detail != Detail::Types {
        found.0.push(Loosening::SwitchedOn { key: "symbols-only" });
    }
    if *only_used && !old.policy.only_used {
        found.0.push(Loosening::SwitchedOn { key: "only-used" });
    }
    if *consumer && !old.policy.consumer {
        found.0.push(Loosening::SwitchedOn { key: "consumer" });
    }
    if old.read.debuginfod && !debuginfod {
        found.0.push(Loosening::ValueChanged { key: "debuginfod" });
    }
    if old.versioning == Versioning::Semver && *versioning == Versioning::None {
        found.0.push(Loosening::ValueChanged { key: "versioning" });
    }
    found.lowered_levels(&old.policy.levels, levels);

    // A removed export may turn up in another folder, and pass for one that moved.
    found.gained("lib-dir", &shown(&old.read.lib_dir), &shown(lib_dir));
    found.lost("debug", &shown(&old.read.debug), &shown(debug));
    // These two decide which rows of a listing are read.
    if old.read.input_format != *input_format {
        found.0.push(Loosening::ValueChanged { key: "input-format" });
    }
    if old.read.arch != *arch {
        found.0.push(Loosening::ValueChanged { key: "arch" });
    }
    found.0
}

#[derive(Default)]
struct Loosenings(Vec<Loosening>);

impl Loosenings {
    fn gained(&mut self, key: &'static str, old: &[String], new: &[String]) {
        let old = FxHashSet::from_iter(old);
        for item in new.iter().filter(|item| !old.contains(item)) {
            self.0.push(Loosening::ItemAdded { key, item: item.clone() });
        }
    }

    fn lost(&mut self, key: &'static str, old: &[String], new: &[String]) {
        let new = FxHashSet::from_iter(new);
        for item in old.iter().filter(|item| !new.contains(item)) {
            self.0.push(Loosening::ItemRemoved { key, item: item.clone() });
        }
    }

    fn widened(&mut self, key: &'static str, old: &Overrides, new: &Overrides) {
        self.gained(key, old.included.patterns(), new.included.patterns());
        self.lost(key, old.excluded.patterns(), new.excluded.patterns());
    }

    fn changed_api(&mut self, old: &ApiOptions, new: &ApiOptions) {
        let ApiOptions { paths, excluded, cc, cflags, sysroot } = new;
        // Without `api`, every export counts.
        if old.paths.is_empty() {
            self.gained("api", &[], &shown(paths));
            return;
        }
        self.lost("api", &shown(&old.paths), &shown(paths));
        self.gained("api-exclude", &old.excluded, excluded);
        for (key, has_changed) in [
            ("cc", old.cc != *cc),
            ("cflags", old.cflags != *cflags),
            ("sysroot", old.sysroot != *sysroot),
        ] {
            if has_changed {
                self.0.push(Loosening::ValueChanged { key });
            }
        }
    }

    fn lowered_levels(&mut self, old: &BTreeMap<Rule, Action>, new: &BTreeMap<Rule, Action>) {
        for &rule in Rule::ALL {
            let old = old.get(&rule).copied().unwrap_or(Action::default_for(rule));
            let new = new.get(&rule).copied().unwrap_or(Action::default_for(rule));
            if new < old {
                self.0.push(Loosening::LevelLowered { rule, old: old.name(), new: new.name() });
            }
        }
    }
}

/// Paths as reports show them, and spelled alike if they are equal: `include/` is `include`.
fn shown(paths: &[PathBuf]) -> Vec<String> {
    let normalized = paths.iter().map(|path| path.components().collect::<PathBuf>());
    normalized.map(|path| path.display().to_string()).collect()
}
