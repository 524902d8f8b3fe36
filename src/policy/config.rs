//! `symgate.yaml`, and the settings that it and the command line come to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::de::value::SeqAccessDeserializer;
use serde::{Deserialize, Deserializer};

use super::Waiver;
use crate::compare::Rule;
use crate::config::ReadOptions;
use crate::error::{Error, Result};
use crate::names::NameSet;
use crate::normalize::Declarations;
use crate::read::Detail;
use crate::read::listing::Format;
use crate::yaml;

const PRIVATE_NODES: [&str; 3] = ["*PRIVATE*", "*EXPERIMENTAL*", "*INTERNAL*"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    Allow,
    Warn,
    Deny,
}

/// How one library is read and judged.
#[derive(Debug, Clone, Default)]
pub struct Settings {
    pub headers: Vec<PathBuf>,
    pub debug: Vec<PathBuf>,
    pub lib_dir: Vec<PathBuf>,
    pub used_by: Vec<PathBuf>,
    pub suppressions: Vec<PathBuf>,
    pub opaque: Vec<String>,
    pub public: Vec<String>,
    pub library_allocated: Vec<String>,
    pub max_requires: Vec<String>,
    pub private_nodes: Option<Vec<String>>,
    pub symbols_only: bool,
    pub only_used: bool,
    pub input_format: Option<Format>,
    pub arch: Option<String>,
    pub rules: BTreeMap<Rule, Action>,
    pub waivers: Vec<Waiver>,
}

/// Declares a part of the config that has the given keys and all the settings. serde cannot both
/// flatten a struct and refuse unknown keys.
macro_rules! with_settings {
    ($(#[$meta:meta])* $name:ident { $($own:tt)* }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields, default, rename_all = "kebab-case")]
        pub struct $name {
            $($own)*
            /// The public headers. Only types that they define are compared behind pointers.
            headers: List,
            /// Folders, packages or files with separate debug info.
            debug: List,
            /// Folders with the libraries that this one needs.
            lib_dir: List,
            /// Programs, folders of programs, or profiles that use the library.
            used_by: List,
            /// Fail only on findings that hurt a program of `used-by`.
            only_used: bool,
            /// libabigail suppression files.
            suppressions: List,
            /// Types that programs only hold pointers to.
            opaque: List,
            /// Types that programs can see although no public header seems to define them.
            public: List,
            /// Types that only the library allocates, so that they may grow at their end.
            library_allocated: List,
            /// Ceilings on required versions, such as GLIBC_2.28.
            max_requires: List,
            /// Nodes that promise nothing. This replaces the default list.
            private_nodes: Option<List>,
            /// Do not read or compare types.
            symbols_only: bool,
            /// The format of a listing that cannot be told from its content.
            input_format: Option<Format>,
            /// The Debian architecture for which a symbols template is read.
            arch: Option<String>,
            /// A level for each rule that should not have its own.
            rules: BTreeMap<Rule, Action>,
            /// Single findings that do not fail.
            waivers: Vec<Waiver>,
        }

        impl $name {
            /// Its settings, with each path as `locate` turns it into one.
            pub fn settings(&self, locate: &dyn Fn(&str) -> PathBuf) -> Settings {
                let paths = |list: &List| list.0.iter().map(|path| locate(path)).collect();
                Settings {
                    headers: paths(&self.headers),
                    debug: paths(&self.debug),
                    lib_dir: paths(&self.lib_dir),
                    used_by: paths(&self.used_by),
                    suppressions: paths(&self.suppressions),
                    opaque: self.opaque.0.clone(),
                    public: self.public.0.clone(),
                    library_allocated: self.library_allocated.0.clone(),
                    max_requires: self.max_requires.0.clone(),
                    private_nodes: self.private_nodes.clone().map(|list| list.0),
                    symbols_only: self.symbols_only,
                    only_used: self.only_used,
                    input_format: self.input_format,
                    arch: self.arch.clone(),
                    rules: self.rules.clone(),
                    waivers: self.waivers.clone(),
                }
            }
        }
    };
}

with_settings! {
    /// The libraries that symgate guards. Settings at this level apply to all of them.
    Config {
        /// The version of this file format; 1 if absent.
        format: Option<u32>,
        /// By the name that `check` and `accept` take.
        pub libraries: BTreeMap<String, Entry>,
    }
}

with_settings! {
    /// One library. Paths are relative to the config, and may hold `{target}`.
    Entry {
        /// The built library, a listing, a folder or a package; wildcards are allowed.
        pub path: Option<String>,
        /// In place of `path`: a cargo package whose cdylib is built and checked.
        pub cargo: Option<String>,
        /// The soname of the one library to take from an input that has several.
        pub library: Option<String>,
        /// The baseline; baselines/NAME.yaml if absent.
        pub baseline: Option<String>,
        /// The version script, against which `check` also lints the library.
        pub version_script: Option<String>,
    }
}

/// One item, or a list of them.
#[derive(Debug, Clone, Default, JsonSchema)]
#[schemars(extend("type" = ["string", "array"]))]
struct List(Vec<String>);

impl<'de> Deserialize<'de> for List {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;
        impl<'de> serde::de::Visitor<'de> for Visitor {
            type Value = List;

            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("text or a list")
            }

            fn visit_str<E>(self, text: &str) -> Result<List, E> {
                Ok(List(vec![text.to_owned()]))
            }

            fn visit_seq<A: serde::de::SeqAccess<'de>>(self, items: A) -> Result<List, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(items)).map(List)
            }
        }
        deserializer.deserialize_any(Visitor)
    }
}

impl Config {
    pub fn parse(text: &str) -> Result<Self> {
        let config: Self = yaml::from_str(text)?;
        if let Some(format) = config.format.filter(|&format| format != 1) {
            return Err(Error::new(format!(
                "the config has format {format}, and this symgate reads 1"
            ))
            .help("upgrade symgate"));
        }
        let located = |error: Error, text_of_line: &str| {
            let line = text.lines().position(|line| line.contains(text_of_line));
            line.into_iter().fold(error, |error, index| error.at_line(index + 1))
        };
        for (name, entry) in &config.libraries {
            let fault = if entry.path.is_some() == entry.cargo.is_some() {
                "needs either `path` or `cargo`"
            } else if entry.baseline.is_none() && Path::new(name).file_name() != Some(name.as_ref())
            {
                "has a name that is no file name, so it needs `baseline`"
            } else {
                continue;
            };
            return Err(located(
                Error::new(format!("the library `{name}` {fault}")),
                &format!("{name}:"),
            ));
        }
        for waiver in
            config.libraries.values().flat_map(|entry| &entry.waivers).chain(&config.waivers)
        {
            waiver.validate().map_err(|error| located(error, &waiver.subject))?;
        }
        Ok(config)
    }
}

impl Entry {
    /// Each target has a baseline of its own.
    pub fn baseline_path(&self, name: &str) -> String {
        let per_target = self.path.as_ref().is_some_and(|path| path.contains("{target}"));
        self.baseline.clone().unwrap_or_else(|| {
            format!("baselines/{}{name}.yaml", if per_target { "{target}/" } else { "" })
        })
    }
}

impl Settings {
    /// These settings under more specific ones: lists add up, and single values are replaced.
    pub fn with(mut self, more: Self) -> Self {
        self.headers.extend(more.headers);
        self.debug.extend(more.debug);
        self.lib_dir.extend(more.lib_dir);
        self.used_by.extend(more.used_by);
        self.suppressions.extend(more.suppressions);
        self.opaque.extend(more.opaque);
        self.public.extend(more.public);
        self.library_allocated.extend(more.library_allocated);
        self.max_requires.extend(more.max_requires);
        self.rules.extend(more.rules);
        self.waivers.extend(more.waivers);
        self.private_nodes = more.private_nodes.or(self.private_nodes);
        self.input_format = more.input_format.or(self.input_format);
        self.arch = more.arch.or(self.arch);
        self.symbols_only |= more.symbols_only;
        self.only_used |= more.only_used;
        self
    }

    pub fn read_options(&self) -> ReadOptions {
        ReadOptions {
            detail: if self.symbols_only { Detail::Symbols } else { Detail::Types },
            headers: self.headers.clone(),
            debug: self.debug.clone(),
            lib_dir: self.lib_dir.clone(),
            input_format: self.input_format,
            arch: self.arch.clone(),
            declarations: Declarations {
                public: NameSet(self.public.clone()),
                opaque: NameSet(self.opaque.clone()),
                library_allocated: NameSet(self.library_allocated.clone()),
                private_nodes: self.private_nodes(),
            },
        }
    }

    pub fn relaxed_rules(&self) -> Vec<Rule> {
        self.rules
            .iter()
            .filter(|(_, action)| **action != Action::Deny)
            .map(|(rule, _)| *rule)
            .collect()
    }

    pub fn private_nodes(&self) -> NameSet {
        NameSet(
            self.private_nodes.clone().unwrap_or_else(|| PRIVATE_NODES.map(str::to_owned).to_vec()),
        )
    }
}
