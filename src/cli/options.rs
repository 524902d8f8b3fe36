//! Groups of options that several commands share, and the settings that they come to.

use std::path::PathBuf;

use clap::Args;

use crate::compare::Rule;
use crate::policy::{Action, Settings};
use crate::read::listing::Format;

#[derive(Args, Default, Clone)]
#[command(next_help_heading = "Reading inputs")]
pub struct Reading {
    /// The public headers: only types that they define are compared behind pointers
    #[arg(long, value_name = "DIR")]
    pub headers: Vec<PathBuf>,
    /// A folder, package or file with separate debug info
    #[arg(long, value_name = "DIR")]
    pub debug: Vec<PathBuf>,
    /// A folder with needed libraries, to which symbols may have moved
    #[arg(long, value_name = "DIR")]
    pub lib_dir: Vec<PathBuf>,
    /// Do not read or compare types
    #[arg(long)]
    pub symbols_only: bool,
    /// A type that programs only hold pointers to
    #[arg(long, value_name = "TYPE")]
    pub opaque: Vec<String>,
    /// A type that programs can see although no public header seems to define it
    #[arg(long, value_name = "TYPE")]
    pub public: Vec<String>,
    /// The format of a listing that cannot be told from its content
    #[arg(long, value_name = "FORMAT", hide_possible_values = true)]
    pub input_format: Option<Format>,
    /// The Debian architecture for which a symbols template is read [default: this machine's]
    #[arg(long)]
    pub arch: Option<String>,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Judging")]
pub struct Levels {
    /// Report a rule's findings as compatible
    #[arg(long, value_name = "RULE", value_parser = rule)]
    allow: Vec<Rule>,
    /// Report a rule's findings as warnings
    #[arg(long, value_name = "RULE", value_parser = rule)]
    warn: Vec<Rule>,
    /// Fail on a rule's findings
    #[arg(long, value_name = "RULE", value_parser = rule)]
    deny: Vec<Rule>,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Judging")]
pub struct Judging {
    #[command(flatten)]
    levels: Levels,
    /// A type that only the library allocates, so that it may grow at its end
    #[arg(long, value_name = "TYPE")]
    library_allocated: Vec<String>,
    /// Nodes that promise nothing [default: *PRIVATE*, *EXPERIMENTAL*, *INTERNAL*]
    #[arg(long, value_name = "GLOB")]
    private_nodes: Option<Vec<String>>,
    /// A libabigail suppression file
    #[arg(long, value_name = "FILE")]
    suppressions: Vec<PathBuf>,
    /// Programs, folders of programs or profiles: name the findings that concern them
    #[arg(long, value_name = "PATH", num_args = 1..)]
    used_by: Vec<PathBuf>,
    /// Fail only on findings that hurt a program given with --used-by
    #[arg(long)]
    only_used: bool,
}

fn rule(name: &str) -> Result<Rule, String> {
    Rule::named(name).map_err(|error| error.to_string())
}

impl Reading {
    pub fn settings(&self) -> Settings {
        let Self { headers, debug, lib_dir, symbols_only, opaque, public, input_format, arch } =
            self.clone();
        Settings {
            headers,
            debug,
            lib_dir,
            symbols_only,
            opaque,
            public,
            input_format,
            arch,
            ..Settings::default()
        }
    }
}

impl Levels {
    pub fn settings(&self) -> Settings {
        let lists =
            [(&self.allow, Action::Allow), (&self.warn, Action::Warn), (&self.deny, Action::Deny)];
        let rules = lists
            .into_iter()
            .flat_map(|(rules, action)| rules.iter().map(move |&rule| (rule, action)));
        Settings { rules: rules.collect(), ..Settings::default() }
    }
}

impl Judging {
    pub fn settings(&self) -> Settings {
        Settings {
            library_allocated: self.library_allocated.clone(),
            private_nodes: self.private_nodes.clone(),
            suppressions: self.suppressions.clone(),
            used_by: self.used_by.clone(),
            only_used: self.only_used,
            ..self.levels.settings()
        }
    }
}
