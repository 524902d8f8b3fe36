//! Settings once they are validated and have their defaults.

use std::path::PathBuf;

use super::settings::Settings;
use super::value::CompilerFlags;
use crate::error::{Error, Result};
use crate::names::{NameSet, Overrides, split_node};
use crate::normalize::Declarations;
use crate::policy::PolicyOptions;
use crate::read::Detail;
use crate::read::listing::Format;
use crate::release::advice::Versioning;

const DEFAULT_PRIVATE_NODES: [&str; 4] = ["*PRIVATE*", "*private*", "*EXPERIMENTAL*", "*INTERNAL*"];

/// How one library is read and judged.
#[derive(Debug, Clone)]
pub struct Options {
    pub read: ReadOptions,
    pub policy: PolicyOptions,
    /// Ceilings on required versions, each a node with a family and a number.
    pub max_requires: Vec<String>,
    pub versioning: Versioning,
}

/// How the inputs on one side are read.
#[derive(Debug, Clone)]
pub struct ReadOptions {
    pub detail: Detail,
    pub api: ApiOptions,
    pub headers: Vec<PathBuf>,
    pub debug: Vec<PathBuf>,
    pub debuginfod: bool,
    pub lib_dir: Vec<PathBuf>,
    pub input_format: Option<Format>,
    pub arch: Option<String>,
    pub declarations: Declarations,
    /// Suppression files name types as the source writes them.
    pub keeps_written_types: bool,
}

/// Which headers are compiled, and how.
#[derive(Debug, Clone, Default)]
pub struct ApiOptions {
    pub paths: Vec<PathBuf>,
    pub excluded: Vec<String>,
    pub cc: Option<String>,
    pub cflags: Option<CompilerFlags>,
    pub sysroot: Option<PathBuf>,
}

impl Options {
    pub fn new(settings: Settings) -> Result<Self> {
        // With no `..`, a new setting does not compile until it is used here.
        let Settings {
            api,
            api_exclude,
            cc,
            cflags,
            sysroot,
            interface,
            ignore_constants,
            optional,
            headers,
            debug,
            debuginfod,
            lib_dir,
            symbols_only,
            opaque,
            public,
            input_format,
            arch,
            library_allocated,
            size_prefixed,
            reserved,
            end_markers,
            private_nodes,
            suppressions,
            used_by,
            consumer,
            only_used,
            max_requires,
            versioning,
            rules,
            waivers,
        } = settings;

        for ceiling in &max_requires {
            validate_ceiling(ceiling)?;
        }
        let default_private_nodes = DEFAULT_PRIVATE_NODES.map(String::from).to_vec();
        let api = ApiOptions { paths: api, excluded: api_exclude, cc, cflags, sysroot };
        let declarations = Declarations {
            interface: NameSet::new(interface),
            optional: NameSet::new(optional),
            ignored_constants: Overrides::parse(ignore_constants),
            size_prefixed: NameSet::new(size_prefixed),
            reserved: Overrides::parse(reserved),
            end_markers: Overrides::parse(end_markers),
            public: NameSet::new(public),
            opaque: NameSet::new(opaque),
            library_allocated: NameSet::new(library_allocated),
            private_nodes: NameSet::new(private_nodes.unwrap_or(default_private_nodes)),
        };
        let detail = if symbols_only == Some(true) { Detail::Symbols } else { Detail::Types };
        let only_used = only_used == Some(true);
        let consumer = consumer == Some(true);
        Ok(Self {
            read: ReadOptions {
                detail,
                api,
                headers,
                debug,
                debuginfod: debuginfod == Some(true),
                lib_dir,
                input_format,
                arch,
                declarations,
                keeps_written_types: !suppressions.is_empty(),
            },
            policy: PolicyOptions {
                levels: rules,
                waivers,
                suppressions,
                used_by,
                only_used,
                consumer,
            },
            max_requires,
            versioning: versioning.unwrap_or_default(),
        })
    }
}

impl ReadOptions {
    /// For an input that no setting concerns.
    pub fn plain(detail: Detail) -> Self {
        Self {
            detail,
            api: ApiOptions::default(),
            headers: Vec::new(),
            debug: Vec::new(),
            debuginfod: false,
            lib_dir: Vec::new(),
            input_format: None,
            arch: None,
            declarations: Declarations::default(),
            keeps_written_types: false,
        }
    }
}

/// Whether it names a version within a family, as `GLIBC_2.28` does.
pub fn is_ceiling(text: &str) -> bool {
    let (family, number) = split_node(text);
    !family.is_empty() && !number.is_empty()
}

fn validate_ceiling(ceiling: &str) -> Result<()> {
    if !is_ceiling(ceiling) {
        let error = Error::settings(format!("`{ceiling}` is not a version node"));
        return Err(error.help("write it as GLIBC_2.28"));
    }
    Ok(())
}
