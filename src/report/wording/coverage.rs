//! What was compared, what was not, and what else was noticed, in words.

use std::borrow::Cow;

use super::change::no_types;
use crate::finding::{Compared, Fact, Gap, Observation, Side};
use crate::model::{Privacy, Remark, UnreadHeader};
use crate::names::demangle::readable;
use crate::text::{join, list_truncated, pluralize};

pub fn compared(what: &Compared) -> String {
    match what {
        Compared::Names => "names".to_owned(),
        Compared::Fact { fact } => facts(fact),
        Compared::Types { typed, exports } => {
            format!("types of {typed} of {}", pluralize(*exports, "export"))
        }
        Compared::Definitions { types } => {
            format!("the insides of {}", pluralize(types.len(), "type"))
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

/// The word under which a report lists it.
pub fn gap_label(gap: &Gap) -> &'static str {
    if gap.is_private() { "private" } else { "not seen" }
}

/// How many things it is, why, the first `shown` names, and the cure.
pub fn gap(gap: &Gap, shown: usize) -> String {
    match gap {
        Gap::PrivateTypes { reason, types } => counted(types, "type", privacy(*reason), shown),
        Gap::StandardTypes { types } => {
            counted(types, "type", "of the C++ standard library", shown)
        }
        Gap::ToolchainArtifacts { exports } => {
            counted_exports(exports, "of the toolchain, such as inline copies", shown)
        }
        Gap::InternalExports { exports } => counted_exports(
            exports,
            "that the headers do not offer, whose changes only warn",
            shown,
        ),
        Gap::PrivateHeaders { headers } => counted(headers, "header", "with a private name", shown),
        Gap::OtherLibrariesHeaders { headers } => {
            counted(headers, "header", "for other libraries of the package", shown)
        }
        Gap::BuildConstants { constants } => {
            counted(constants, "constant", "for the version or the build", shown)
        }

        Gap::OldWildcards { patterns } => format!(
            "whether NEW has all that OLD's wildcards matched ({}); give OLD as a library",
            list_truncated(patterns, shown)
        ),
        Gap::Facts { side, facts: lacking } => format!(
            "{}: {} does not give them; give the library itself",
            join(lacking, facts, ", "),
            side.name()
        ),
        Gap::OmittedByNew { exports } => format!(
            "{} that NEW's format leaves out; give the library itself",
            pluralize(*exports, "export")
        ),
        Gap::OmittedByOld { exports, reason } => {
            let exports = pluralize(*exports, "export");
            format!("what OLD leaves out, among it {exports} of NEW: {reason}")
        }
        Gap::TypesNotWanted => {
            "signatures and layouts (no types: only symbols were asked for)".to_owned()
        }
        Gap::NoTypes { side, reason } => {
            let reason = reason.as_ref().map_or("has no types".to_owned(), no_types);
            let side = side.map_or("each side", Side::name);
            format!("signatures and layouts (no types: {side} {reason})")
        }
        Gap::UntypedExports { exports } => format!(
            "the types of {}; build their files with -g, or for assembly and indirect \
             functions pass --api",
            counted_exports(exports, "without debug info", shown)
        ),
        Gap::UndecidedImports(undecided) => format!(
            "whether anything defines {}; pass the folder of {} with --lib-dir",
            counted(&undecided.imports, "import", "of NEW", shown),
            list_truncated(&undecided.libraries, 3)
        ),
        Gap::ReexportsNotFollowed { libraries } => format!(
            "the exports of {}, which it re-exports; put it beside the dylib, or pass --lib-dir",
            list_truncated(libraries, shown)
        ),
        Gap::WideVectors { exports } => format!(
            "how values are passed to {}, which flags such as -mavx decide; have the compiler \
             record them, as clang does with -grecord-command-line",
            counted_exports(exports, "with a vector", shown)
        ),
        Gap::OtherLanguage { language, exports } => format!(
            "how values are passed to {}; pass their C header with --api",
            counted_exports(exports, &format!("written in {language}"), shown)
        ),
        Gap::StrictDwarf { side } => format!(
            "alignments, and which constructors are defaulted: {} was built with -gstrict-dwarf; \
             leave that out, or add -gdwarf-5",
            side.name()
        ),
        Gap::AbidwDetails { side, has_locations } => format!(
            "{}alignments, widths of bit-fields, atomics, calling conventions, which classes are \
             trivial, and swaps of unnamed parameters: {} comes from abidw; \
             make the next baseline from a build",
            if *has_locations { "" } else { "which types were private, " },
            side.name()
        ),
        Gap::UndescribedTypes { types } => format!(
            "the insides of {}; pass --api, build with -femit-class-debug-always (gcc) or \
             -fstandalone-debug (clang), or list a mere handle under `opaque`",
            counted(types, "type", "without a definition in the debug info", shown)
        ),
        Gap::UnfollowedTypes { places } => format!(
            "a part of {}; review their changes yourself",
            counted_demangled(
                places,
                "declaration",
                "with a type that symgate cannot follow",
                shown
            )
        ),
        Gap::NoApi { side } => {
            format!("what the headers declare: {} was read without --api", side.name())
        }
        Gap::UnreadHeaders { side, headers } => {
            let names: Vec<&str> = headers.iter().map(|unread| unread.header.as_str()).collect();
            let why = format!("of {} that failed to compile", side.name());
            format!("{}; give their flags with --cflags", counted(&names, "header", &why, shown))
        }
    }
}

fn privacy(reason: Privacy) -> &'static str {
    match reason {
        Privacy::SourceFile => "defined in a source file",
        Privacy::NotInHeaders => "that the given headers do not define",
        Privacy::Incomplete => "declared and never defined",
        Privacy::RustHandle => "taken for a Rust handle",
        Privacy::Libc => "of the C library",
        Privacy::Setting => "listed under `opaque`",
        Privacy::Baseline => "that the baseline has as opaque",
    }
}

fn counted(names: &[impl AsRef<str>], noun: &str, why: &str, shown: usize) -> String {
    format!("{} {why}: {}", pluralize(names.len(), noun), list_truncated(names, shown))
}

fn counted_exports(names: &[String], why: &str, shown: usize) -> String {
    counted_demangled(names, "export", why, shown)
}

/// Only the names that are shown are demangled.
fn counted_demangled(names: &[String], noun: &str, why: &str, shown: usize) -> String {
    let mut readable_names = Vec::new();
    for (position, name) in names.iter().enumerate() {
        let is_shown = position < shown;
        readable_names.push(if is_shown { Cow::from(readable(name)) } else { Cow::from(name) });
    }
    counted(&readable_names, noun, why, shown)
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
        Observation::JudgedForMusl => {
            "judged by the rules of musl's loader, which ignores versions and has no ifunc"
                .to_owned()
        }
        Observation::OldExportsNothing => "OLD exports nothing, so nothing could break".to_owned(),
        Observation::PrivateTypesChanged { types } => format!(
            "{} changed: {}; if programs allocate one or see inside it, list it under `public`",
            pluralize(types.len(), "private type"),
            list_truncated(types, 5)
        ),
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
        Observation::BaseUnreadable { error, instead } => match instead {
            Some(commit) => format!("the base is broken, so {commit} was used: {error}"),
            None => format!("the base is broken, so the current baseline was used: {error}"),
        },
        Observation::ShippedInTag { tag, names } => format!(
            "taken for shipped, since the tag {tag} has it although no `symgate release` \
             recorded that: {}",
            list_truncated(names, 5)
        ),
        Observation::OldestRelease { library, release, is_first_known, cause } => match release {
            None => {
                format!("it runs on no release of {library}: {} has not shipped", readable(cause))
            }
            Some(release) if *is_first_known => {
                format!("it runs on {library} {release}, the oldest release that is on record")
            }
            Some(release) => {
                format!("it needs {library} {release} or later, because of {}", readable(cause))
            }
        },
        Observation::NoProgramLinks => "none of the given programs links this library".to_owned(),
        Observation::TagsMayBeMissing => "this clone is shallow, so a tag may have shipped what \
             passes as unreleased; fetch the tags"
            .to_owned(),
        Observation::ReportedElsewhere { findings } => {
            format!(
                "{} in common with another target, and shown there",
                pluralize(*findings, "finding")
            )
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
        Remark::Placeholders { line } => format!(
            "it is a template: each @NAME@, as in line {line}, was read as a wildcard; the file \
             that the build makes of it is exact"
        ),
        Remark::MachineTags { line } => format!(
            "its tags for machines, as in line {line}, were not applied; name one with --arch"
        ),
        Remark::HeadersDisagree { names } => format!(
            "its debug info and its headers disagree on {}, so it was built with other flags or \
             headers than programs are (see --cflags); the debug info was taken",
            list_truncated(names, 5)
        ),
        Remark::HeadersDeclareNoExport => {
            "the public headers declare none of its exports, so all count; are they its own?"
                .to_owned()
        }
        Remark::NoDevelopmentPackage => {
            "no package with its headers was found, so it was read without any".to_owned()
        }
        Remark::ApiNotApplied => "--api was not applied, since it is no ELF binary".to_owned(),
        Remark::HeadersDefineNoType => "the given headers define none of its types".to_owned(),
    }
}
