//! `symgate explain`

use clap::Args;

use crate::cli::output::{eprint_labelled, print};
use crate::error::{Error, Result};
use crate::finding::Rule;
use crate::report::explain;
use crate::report::topics::{self, TOPICS, Topic};
use crate::text::nearest;

#[derive(Args)]
pub struct Arguments {
    /// A rule's name, as reports show it in brackets, or a topic of the manual
    #[arg(value_name = "RULE|TOPIC", long_help = long_help())]
    subject: Option<String>,
}

fn long_help() -> String {
    format!("A rule's name, as reports show it in brackets, or a topic: {}", topics::names())
}

pub fn run(arguments: &Arguments) -> Result<u8> {
    let Some(name) = &arguments.subject else {
        print(&explain::all())?;
        eprint_labelled("topics", &topics::names());
        return Ok(0);
    };
    if let Some(topic) = Topic::named(name) {
        print(&topic.text())?;
    } else if let Ok(rule) = Rule::named(name) {
        print(&explain::one(rule))?;
    } else {
        return Err(unknown(name));
    }
    Ok(0)
}

fn unknown(name: &str) -> Error {
    let error = Error::settings(format!("there is no rule or topic `{name}`"));
    let rules = Rule::ALL.iter().map(|rule| rule.name());
    match nearest(name, rules.chain(TOPICS.iter().map(|topic| topic.name))) {
        Some(near) => error.help(format!("did you mean `{near}`?")),
        None => error.help("`symgate explain` lists the rules and topics"),
    }
}
