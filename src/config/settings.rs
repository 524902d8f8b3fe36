//! The table of settings. Each row is at once a key of the config, at its top and under each
//! library, a field of `Settings`, and a flag of the command line.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

use super::value::{CompilerFlags, Spell, Value};
use crate::finding::Rule;
use crate::policy::{Action, Waiver};
use crate::read::listing::Format;
use crate::release::advice::Versioning;

/// A key with nothing under it, as is left when the last waiver is deleted, is as good as absent.
fn or_default<'de, T: Deserialize<'de> + Default, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    Ok(Option::deserialize(deserializer)?.unwrap_or_default())
}

/// Declares a part of the config, with keys of its own and then all settings. serde cannot both
/// flatten a struct and refuse unknown keys, so the settings are written into each part.
macro_rules! config_part {
    (
        $(#[$meta:meta])* $name:ident { $($own:tt)* }
        $($(#[$doc:meta])* $key:ident: $type:ty,)*
    ) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields, default, rename_all = "kebab-case")]
        pub struct $name {
            $($own)*
            $(
                $(#[$doc])*
                #[serde(deserialize_with = "or_default")]
                $key: <$type as Value>::Written,
            )*
        }

        impl $name {
            /// Its settings, with each path as `locate` turns it into one.
            pub fn settings(&self, locate: &dyn Fn(&str) -> PathBuf) -> Settings {
                Settings { $($key: Value::from_written(&self.$key, locate),)* }
            }
        }
    };
}

/// Declares the settings that a config can hold, and how two sets of them merge.
macro_rules! config_keys {
    ($($(#[$doc:meta])* $key:ident: $type:ty,)*) => {
        /// Settings as they were given, before defaults and validation.
        #[derive(Debug, Clone, Default)]
        pub struct Settings {
            $($(#[$doc])* pub $key: $type,)*
        }

        impl Settings {
            /// These settings under more specific ones: lists add up, and single values are
            /// replaced.
            pub fn with(mut self, specific: Self) -> Self {
                $(Value::merge(&mut self.$key, specific.$key);)*
                self
            }
        }

        config_part! {
            /// The libraries that symgate guards. Settings at this level apply to all of them.
            Config {
                /// The version of this file format; 1 if absent.
                pub format: Option<u32>,
                /// By the name that `check` and `accept` take.
                pub libraries: BTreeMap<String, Entry>,
            }
            $($(#[$doc])* $key: $type,)*
        }

        config_part! {
            /// One library. Paths are relative to the config, and may hold `{target}`.
            Entry {
                /// The built library, a listing, a folder or a package; wildcards are allowed.
                pub path: Option<String>,
                /// In place of `path`: a cargo package whose cdylib is built and checked.
                pub cargo: Option<String>,
                /// With `cargo`: the features to enable.
                pub features: Vec<String>,
                /// With `cargo`: whether the default features are enabled too; true if absent.
                pub default_features: Option<bool>,
                /// With `cargo`: the profile to build in; dev if absent.
                pub profile: Option<String>,
                /// The soname of the one library to take from an input that has several.
                pub library: Option<String>,
                /// The baseline; baselines/NAME.yaml if absent.
                pub baseline: Option<String>,
                /// The version script, against which `check` also lints the library.
                pub version_script: Option<String>,
            }
            $($(#[$doc])* $key: $type,)*
        }
    };
}

/// Declares a group of flags under one heading of `--help`.
macro_rules! flags {
    ($name:ident $heading:literal $($key:ident: $type:ty => ($($arg:tt)*),)*) => {
        #[cfg(feature = "cli")]
        #[derive(Default, Clone, clap::Args)]
        #[command(next_help_heading = $heading)]
        pub struct $name {
            $(#[arg(long, $($arg)*)] $key: $type,)*
        }

        #[cfg(feature = "cli")]
        impl $name {
            pub fn settings(&self) -> Settings {
                Settings { $($key: self.$key.clone(),)* ..Settings::default() }
            }
        }
    };
}

/// A row is `key: Type => (what clap needs)`, under the comment that the config's schema shows.
/// Its type decides how it is written and merged: see `Value`.
macro_rules! settings {
    (
        reading { $($(#[$r_doc:meta])* $reading:ident: $r_type:ty => $r_flag:tt,)* }
        judging { $($(#[$j_doc:meta])* $judging:ident: $j_type:ty => $j_flag:tt,)* }
        config_only { $($(#[$c_doc:meta])* $config_only:ident: $c_type:ty,)* }
    ) => {
        config_keys! {
            $($(#[$r_doc])* $reading: $r_type,)*
            $($(#[$j_doc])* $judging: $j_type,)*
            $($(#[$c_doc])* $config_only: $c_type,)*
        }
        flags! { ReadingFlags "Reading inputs" $($reading: $r_type => $r_flag,)* }
        flags! { JudgingFlags "Judging" $($judging: $j_type => $j_flag,)* }

        impl Settings {
            /// The reading settings that are set, as lines of a config.
            pub fn reading_keys_as_yaml(&self, spell_path: &dyn Fn(&Path) -> String) -> String {
                let mut yaml = String::new();
                $(if let Some(value) = self.$reading.spell(spell_path) {
                    let key = stringify!($reading).replace('_', "-");
                    let blank = if value.starts_with('\n') { "" } else { " " };
                    yaml += &format!("{key}:{blank}{value}\n");
                })*
                yaml
            }
        }
    };
}

settings! {
    reading {
        /// The public headers, to be compiled: headers, folders, wildcards or development packages.
        api: Vec<PathBuf> => (
            value_name = "PATH",
            help = "The public headers, to be compiled: a header, folder, wildcard or -dev package"
        ),
        /// Wildcards for installed headers that are not public.
        api_exclude: Vec<String> => (
            value_name = "GLOB",
            help = "Headers or folders under --api that are not public"
        ),
        /// The compiler that a user of the library would have.
        cc: Option<String> => (
            value_name = "COMMAND",
            help = "The gcc or clang that compiles --api [default: $CC, or cc]"
        ),
        /// The flags that a user of the library would compile with.
        cflags: Option<CompilerFlags> => (
            value_name = "FLAGS",
            allow_hyphen_values = true,
            help = "The flags for --api [default: from .pc files or compile_commands.json]"
        ),
        /// The folder under which the headers and .pc files of dependencies lie.
        sysroot: Option<PathBuf> => (
            value_name = "DIR",
            help = "Where the headers and .pc files that --api depends on lie"
        ),
        /// Wildcards for exports that count although no header declares them.
        interface: Vec<String> => (
            value_name = "GLOB",
            help = "Exports that count although no header of --api declares them"
        ),
        /// Wildcards for constants that are no ABI, or after a `!` for those that are.
        ignore_constants: Vec<String> => (
            value_name = "GLOB",
            help = "Constants that are no ABI; !GLOB keeps those that would be left out"
        ),
        /// Wildcards for exports that only some configurations build.
        optional: Vec<String> => (
            value_name = "GLOB",
            help = "Exports that only some configurations build"
        ),
        /// The public headers. Only types that they define are compared behind pointers.
        headers: Vec<PathBuf> => (
            value_name = "DIR",
            help = "The public headers, not compiled: only their types count behind pointers"
        ),
        /// Folders, packages or files with separate debug info.
        debug: Vec<PathBuf> => (
            value_name = "DIR",
            help = "A folder, package or file with separate debug info"
        ),
        /// Ask the servers in DEBUGINFOD_URLS for debug files that are missing.
        debuginfod: Option<bool> => (
            num_args = 0,
            default_missing_value = "true",
            help = "Ask the servers in DEBUGINFOD_URLS for debug files that are missing"
        ),
        /// Folders or packages with the libraries that this one needs.
        lib_dir: Vec<PathBuf> => (
            value_name = "DIR",
            help = "A folder, sysroot or package with the libraries that it needs"
        ),
        /// Do not read or compare types.
        symbols_only: Option<bool> => (
            num_args = 0,
            default_missing_value = "true",
            help = "Do not read or compare types"
        ),
        /// Types that programs only hold pointers to.
        opaque: Vec<String> => (
            value_name = "TYPE",
            help = "A type that programs only hold pointers to"
        ),
        /// Types that programs can see although no public header seems to define them.
        public: Vec<String> => (
            value_name = "TYPE",
            help = "A type that programs can see although no public header seems to define it"
        ),
        /// The format of a listing that cannot be told from its content.
        input_format: Option<Format> => (
            value_name = "FORMAT",
            hide_possible_values = true,
            help = "The format of a listing that cannot be told from its content"
        ),
        /// The Debian architecture for which a symbols template is read.
        arch: Option<String> => (
            help = "The Debian architecture for which a symbols template is read \
                    [default: this machine's]"
        ),
    }
    judging {
        /// Types that only the library allocates, so that they may grow at their end.
        library_allocated: Vec<String> => (
            value_name = "TYPE",
            help = "A type that only the library allocates, so that it may grow at its end"
        ),
        /// Structs that carry their own size or version, so that they may grow at their end.
        size_prefixed: Vec<String> => (
            value_name = "TYPE",
            help = "A struct that carries its own size or version, so that it may grow at its end"
        ),
        /// Wildcards for members that only hold a place, or after a `!` for those that are in use.
        reserved: Vec<String> => (
            value_name = "GLOB",
            help = "Members that only hold a place; !GLOB for those that are in use"
        ),
        /// Wildcards for enumerators that only count the others, or after a `!` for real values.
        end_markers: Vec<String> => (
            value_name = "GLOB",
            help = "Enumerators that only count the others; !GLOB for real values"
        ),
        /// Nodes that promise nothing. This replaces the default list.
        private_nodes: Option<Vec<String>> => (
            value_name = "GLOB",
            help = "Nodes that promise nothing [default: *PRIVATE*, *private*, *EXPERIMENTAL*, \
                    *INTERNAL*]"
        ),
        /// libabigail suppression files.
        suppressions: Vec<PathBuf> => (
            value_name = "FILE",
            help = "A libabigail suppression file"
        ),
        /// Programs, folders, packages or profiles that use the library.
        used_by: Vec<PathBuf> => (
            value_name = "PATH",
            num_args = 1..,
            help = "Programs, folders, packages or profiles: name the findings that concern them"
        ),
        /// Only warn of violations, which are for the library's maintainers to mend.
        consumer: Option<bool> => (
            num_args = 0,
            default_missing_value = "true",
            help = "Only warn of violations, which are for the library's maintainers to mend"
        ),
        /// Fail only on findings that hurt a program of `used-by`.
        only_used: Option<bool> => (
            num_args = 0,
            default_missing_value = "true",
            help = "Fail only on findings that hurt a program given with --used-by"
        ),
    }
    config_only {
        /// Ceilings on required versions, such as GLIBC_2.28.
        max_requires: Vec<String>,
        /// What the name of a release promises; semver if absent.
        versioning: Option<Versioning>,
        /// A level for each rule that should not have its own.
        rules: BTreeMap<Rule, Action>,
        /// Single findings that do not fail.
        waivers: Vec<Waiver>,
    }
}

impl Config {
    /// The waivers of each library, and then those at the top.
    pub fn all_waivers(&self) -> impl Iterator<Item = &Waiver> {
        self.libraries.values().flat_map(|entry| &entry.waivers).chain(&self.waivers)
    }
}
