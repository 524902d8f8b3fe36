//! Plain lists of names, and Windows module definition files.

use super::rows::{self, field, is_name, split_version};
use crate::error::{Error, Result};
use crate::model::{Abi, Kind, Library, Naming, Node, Omission, Remark, Symbol, Version};
use crate::names::split_node;
use crate::read::text_cleanup::{Line, Output};

/// The lines that should be names: not comments, not gutter, and not a title above the first.
fn entries<'a>(output: &'a Output) -> impl Iterator<Item = (&'a Line<'a>, &'a str)> {
    let lines = output.lines.iter().filter(|line| !line.is_prose);
    let texts = lines.map(|line| (line, line.text.split('#').next().unwrap_or_default().trim()));
    let filled = texts.filter(|(_, text)| {
        !text.trim_matches(|c: char| c.is_ascii_digit() || c == '|').is_empty()
    });
    filled.skip_while(|(_, text)| !is_name(text))
}

pub fn is_list(output: &Output) -> bool {
    let names = entries(output).filter(|(_, text)| is_name(text)).count();
    let comments = output.lines.iter().filter(|l| l.is_prose || l.text.starts_with('#')).count();
    let others = output.lines.len() - comments - names;
    // A lone word is more likely a stray file than a library's whole interface.
    let has_symbol = || entries(output).any(|(_, text)| text.contains(['_', '@']));
    names > 0 && (others == 0 || others <= 2 + names / 4) && (names > 2 || has_symbol())
}

pub fn read_list(output: &Output) -> Result<Library> {
    let mut library = Library::default();
    let is_row: fn(&str) -> bool = |text| is_name(text.trim());
    for (line, text) in entries(output) {
        if !is_name(text) {
            // Page text may follow the list, but nothing may interrupt it.
            rows::unreadable(output, line, "name[@NODE]", is_row)?;
            library.evidence.remarks.push(Remark::TrailingText { line: line.number });
            break;
        }
        match split_version(text) {
            (name, Some((node, _))) if name == node => library.abi.nodes.push(Node::new(node)),
            (name, Some(("Base", _))) => {
                library.abi.symbols.push(Symbol::new(name, Version::Unversioned))
            }
            (name, Some((node, default))) => {
                library.abi.symbols.push(Symbol::new(name, Version::node(node, Some(default))));
            }
            (name, None) => library.abi.symbols.push(Symbol::new(name, Version::Unknown)),
        }
    }
    let is_node = |symbol: &&Symbol| {
        let (family, number) = split_node(&symbol.name);
        symbol.node().is_none() && number.contains('.') && !family.contains(char::is_lowercase)
    };
    if library.abi.symbols.iter().filter(is_node).count() * 2 > library.abi.symbols.len() {
        return Err(Error::new(
            "these are names of version nodes, as `strings` prints them, not symbols",
        )
        .help("they mix the versions defined with those required; use `nm -D` on the library"));
    }
    // A list that marks any default is one that shows all versions.
    let marks_defaults =
        library.abi.symbols.iter().any(|symbol| symbol.default_mark() == Some(true));
    for symbol in &mut library.abi.symbols {
        match &mut symbol.version {
            Version::Node { default, .. } if !marks_defaults => *default = None,
            Version::Unknown if marks_defaults => symbol.version = Version::Unversioned,
            _ => {}
        }
    }
    let all_known = library.abi.symbols.iter().all(|symbol| symbol.version != Version::Unknown);
    library.abi.omits.push(if all_known { Omission::EmptyNodes } else { Omission::Nodes });
    Ok(library)
}

pub fn is_def_heading(text: &str) -> bool {
    let first = text.split([' ', '\t', ';']).find(|word| !word.is_empty());
    first == Some("EXPORTS") && !text.trim_start().starts_with(';') && !text.contains('{')
}

pub fn read_def(output: &Output) -> Result<Library> {
    const STATEMENTS: [&str; 10] = [
        "LIBRARY",
        "NAME",
        "DESCRIPTION",
        "VERSION",
        "HEAPSIZE",
        "STACKSIZE",
        "SECTIONS",
        "IMPORTS",
        "CODE",
        "DATA",
    ];
    let mut library =
        Library::from(Abi { omits: vec![Omission::Nodes, Omission::ExactKinds], ..Abi::default() });
    let mut in_exports = false;
    for line in output.lines.iter().filter(|line| !line.is_prose) {
        let mut text = line.text.split(';').next().unwrap_or_default();
        match field(text) {
            Some(("EXPORTS", rest)) => (in_exports, text) = (true, rest),
            Some((statement, rest)) if STATEMENTS.contains(&statement) => {
                in_exports = false;
                let name = field(rest).filter(|_| statement == "LIBRARY");
                if let Some(name) = name.map(|(name, _)| name.trim_matches('"').to_lowercase()) {
                    library.abi.name = Some(if name.contains('.') { name } else { name + ".dll" });
                    library.abi.naming = Naming::Soname;
                }
            }
            _ => {}
        }
        // Some builds preprocess the file.
        if in_exports && !text.trim().is_empty() && !text.trim_start().starts_with('#') {
            match def_export(text) {
                Some(symbol) => library.abi.symbols.push(symbol),
                None => {
                    let expected = "name[=internal] [@ordinal [NONAME]] [PRIVATE] [DATA]";
                    let is_row: fn(&str) -> bool = |text| def_export(text).is_some();
                    library.abi.incomplete =
                        Some(rows::unreadable(output, line, expected, is_row)?);
                }
            }
        }
    }
    Ok(library)
}

fn def_export(text: &str) -> Option<Symbol> {
    let text = text.replace('=', " = ").replace("@ ", "@");
    let mut words = text.split_whitespace();
    let name = words.next()?.trim_matches('"');
    let mut symbol = Symbol::new(name, Version::Unknown);
    while let Some(word) = words.next() {
        match word {
            "=" => drop(words.find(|internal| *internal != "=")?),
            "DATA" | "CONSTANT" => symbol.kind = Some(Kind::Object),
            "NONAME" => symbol.name = format!("#{}", symbol.ordinal?),
            "PRIVATE" | "RESIDENTNAME" => {}
            _ => symbol.ordinal = Some(word.strip_prefix('@')?.parse().ok()?),
        }
    }
    Some(symbol).filter(|_| is_name(name.trim_start_matches('@')) || name.starts_with('?'))
}
