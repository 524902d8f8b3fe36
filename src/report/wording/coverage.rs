//! What was compared, what was not, and what else was noticed, in words.

use super::change::no_types;
use crate::finding::{Compared, Coverage, Fact, Gap, Observation, Side};
use crate::model::{Remark, UnreadHeader};
use crate::text::{join, list_truncated, pluralize};

/// All of it on one line; `None` if nothing was compared.
pub fn coverage(coverage: &Coverage) -> Option<String> {
    if coverage.compared.is_empty() {
        return None;
    }
    let mut parts = vec![join(&coverage.compared, compared, ", ")];
    parts.extend(coverage.gaps.iter().map(gap));
    Some(parts.join("; "))
}

pub fn compared(what: &Compared) -> String {
    match what {
        Compared::Names => "names".to_owned(),
        Compared::Fact { fact } => facts(fact),
        Compared::Types { typed, exports } => {
            format!("types of {typed} of {}", pluralize(*exports, "export"))
        }
        Compared::Headers { types, constants } => {
            format!(
                "{} and {} of the headers",
                pluralize(*types, "type"),
                pluralize(*constants, "constant")
            )
        }
        Compared::Imports { libraries } => {
            format!("its versions and symbols with {}", libraries.join(", "))
        }
    }
}

pub fn gap(gap: &Gap) -> String {
    match gap {
        Gap::OldWildcards { patterns } => {
            let patterns = list_truncated(patterns, 3);
            format!("not whether NEW has all that OLD's wildcards matched ({patterns})")
        }
        Gap::PrivateTypes { types } => {
            let number = pluralize(types.len(), "private type");
            format!("not the insides of {number}: {}", list_truncated(types, 3))
        }
        Gap::Facts { side, facts: lacking } => {
            format!("no {}: {} does not give them", join(lacking, facts, ", "), side.name())
        }
        Gap::OmittedByNew { exports } => {
            format!("not {} that NEW's format leaves out", pluralize(*exports, "export"))
        }
        Gap::OmittedByOld { exports, reason } => {
            let exports = pluralize(*exports, "export");
            format!("not what OLD leaves out, among it {exports} of NEW: {reason}")
        }
        Gap::TypesNotWanted => "no types: only symbols were asked for".to_owned(),
        Gap::NoTypes { side, reason } => {
            let reason = reason.as_ref().map_or("has no types".to_owned(), no_types);
            format!("no types: {} {reason}", side.map_or("each side", Side::name))
        }
        Gap::UndescribedTypes { types } => {
            let types = list_truncated(types, 3);
            format!("not the layout of {types}, which OLD holds by value and does not describe")
        }
        Gap::NoApi { side } => {
            format!("nothing of the headers: {} was read without --api", side.name())
        }
        Gap::InternalExports { exports } => {
            format!(
                "only warnings for {} that the headers do not offer",
                pluralize(*exports, "export")
            )
        }
        Gap::UnreadHeaders { side, headers } => {
            let names: Vec<&str> = headers.iter().map(|unread| unread.header.as_str()).collect();
            let number = pluralize(headers.len(), "header");
            format!(
                "not {number} of {} that failed to compile: {}",
                side.name(),
                list_truncated(&names, 3)
            )
        }
        Gap::PrivateHeaders { headers } => {
            let number = pluralize(headers.len(), "header");
            format!("not {number} with a private name: {}", list_truncated(headers, 2))
        }
        Gap::OtherLibrariesHeaders { headers } => {
            let number = pluralize(headers.len(), "header");
            format!(
                "not {number} for other libraries of the package: {}",
                list_truncated(headers, 2)
            )
        }
        Gap::BuildConstants { constants } => {
            let number = pluralize(constants.len(), "constant");
            format!("not {number} for the version or the build: {}", list_truncated(constants, 2))
        }
    }
}

/// With the compiler's error, and the cure.
pub fn unread_header(unread: &UnreadHeader) -> String {
    let cure = match &unread.missing_include {
        Some(file) => format!("install what has {file}, or point to it with --sysroot or --cflags"),
        None => "give its flags with --cflags".to_owned(),
    };
    format!(
        "{} does not compile: {}; {cure}, or leave it out with --api-exclude",
        unread.header, unread.error
    )
}

fn facts(fact: &Fact) -> String {
    let plural = match fact {
        Fact::Version => "versions",
        Fact::Default => "defaults",
        Fact::Kind => "kinds",
        Fact::Size => "sizes",
    };
    plural.to_owned()
}

pub fn observation(observation: &Observation) -> String {
    match observation {
        Observation::MatchedByPattern { exports } => format!(
            "{} of OLD match a pattern in NEW, which does not prove that they exist",
            pluralize(*exports, "export")
        ),
        Observation::MatchedLoosely { names } => format!(
            "{} matched without their parameters, which demanglers spell differently",
            pluralize(*names, "name")
        ),
        Observation::ToolchainArtifactsGone { names } => format!(
            "NEW lacks {} that only the toolchain decides on, such as inline copies: {}",
            pluralize(names.len(), "symbol"),
            list_truncated(names, 2)
        ),
        Observation::IncompleteButSufficient { reason } => {
            format!("NEW has all of OLD's exports, although {reason}")
        }
        Observation::TypesNotRecorded => {
            "NEW has types, which `symgate accept` would record".to_owned()
        }
        Observation::OldExportsNothing => "OLD exports nothing, so nothing could break".to_owned(),
        Observation::Reader { side, remark: said } => format!("{}: {}", side.name(), remark(said)),
        Observation::HeaderNotRead { side, header } => {
            format!("{}: {}", side.name(), unread_header(header))
        }
        Observation::DifferentTargets { old, new } => {
            format!("OLD is for {old} and NEW for {new}, so no program runs on both")
        }
        Observation::NoBaselineAtBase { revision } => {
            format!("there is no baseline at {revision}, so the current one was used")
        }
        Observation::Profile { file, seen, unmatched } => format!(
            "{file} saw {} of this library in use; {} could not be matched to an export",
            pluralize(*seen, "function"),
            pluralize(*unmatched, "name")
        ),
    }
}

pub fn remark(remark: &Remark) -> String {
    match remark {
        Remark::OneRowMissing { expected } => format!("1 of its {expected} rows is missing"),
        Remark::TrailingText { line } => {
            format!("line {line} and those after it were not read as names")
        }
        Remark::HeadersDisagree { names } => format!(
            "its debug info and its headers disagree on {}, so it was built with other flags or \
             headers than programs are (see --cflags); the debug info was taken",
            list_truncated(names, 5)
        ),
        Remark::HeadersDeclareNoExport => {
            "the headers of --api declare none of its exports, so all count; are they its own?"
                .to_owned()
        }
        Remark::ApiNotApplied => "--api was not applied, since it is no ELF binary".to_owned(),
        Remark::HeadersDefineNoType => "the given headers define none of its types".to_owned(),
    }
}
