//! Debian symbols files, and the source templates with tags, patterns and includes.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::debian_arch;
use super::rows::{self, field};
use crate::error::{Error, Result};
use crate::limits;
use crate::model::{
    self, Abi, Library, Naming, Node, Optionality, Pattern, PatternSyntax, Symbol, Version,
};
use crate::read::text_cleanup::{self, Line, Output};
use crate::read::{Context, FileRequest};

const EXPECTED: &str = " name@NODE minimum-version";

type Tags = Vec<(String, String)>;

struct Row<'a> {
    tags: &'a str,
    /// `name@NODE`, or a pattern.
    subject: &'a str,
    since: &'a str,
}

struct Reader<'a> {
    context: &'a Context<'a>,
    sections: Vec<Section>,
    by_soname: FxHashMap<String, usize>,
    current: usize,
    /// The chain of files being included.
    including: Vec<String>,
    included: usize,
}

#[derive(Default)]
struct Section {
    library: Library,
    /// By `name@NODE`, since a later row replaces an earlier one. `None` is one that is gone.
    symbols: FxHashMap<String, Option<Symbol>>,
}

pub fn is_row(text: &str) -> bool {
    row(text).is_some() || include(text).is_some()
}

pub fn read(output: &Output, context: &Context) -> Result<Vec<Library>> {
    let sections = vec![Section::default()];
    let mut reader = Reader {
        context,
        sections,
        by_soname: FxHashMap::default(),
        current: 0,
        including: Vec::new(),
        included: 0,
    };
    reader.read_lines(output, &Tags::new())?;
    let finish = |Section { mut library, symbols }| {
        library.abi.symbols = symbols.into_values().flatten().collect();
        // Only libraries from GNU linkers have markers, and only those show an empty node.
        if library.abi.nodes.is_empty() {
            library.abi.omits.push(model::Omission::EmptyNodes);
        }
        library
    };
    Ok(reader.sections.into_iter().map(finish).collect())
}

impl Reader<'_> {
    fn read_lines(&mut self, output: &Output, inherited: &Tags) -> Result<()> {
        for line in &output.lines {
            self.read_line(output, line, inherited).map_err(|error| error.at_line(line.number))?;
        }
        Ok(())
    }

    fn read_line(&mut self, output: &Output, line: &Line, inherited: &Tags) -> Result<()> {
        let text = line.text.trim();
        if let Some((tags, name)) = include(text) {
            return self.include(name, &with_tags(inherited, tags));
        }
        let gone = ["#MISSING:", "#DEPRECATED:"].iter().find_map(|mark| text.strip_prefix(mark));
        if let Some(row) = gone.and_then(|rest| row(rest.split_once('#')?.1)) {
            self.sections[self.current].symbols.insert(row.subject.to_owned(), None);
        } else if let Some(row) = row(text) {
            self.add(&row, &with_tags(inherited, row.tags))?;
        } else if let Some(soname) = header(text) {
            self.current = *self.by_soname.entry(soname.to_owned()).or_insert_with(|| {
                let library = Library::from(Abi {
                    name: Some(soname.to_owned()),
                    naming: Naming::Soname,
                    ..Abi::default()
                });
                self.sections.push(Section { library, ..Section::default() });
                self.sections.len() - 1
            });
        } else if resembles_row(output, line) {
            if !self.including.is_empty() {
                // An included file need not be a symbols file at all, so its text is not shown.
                return Err(
                    Error::new("cannot read this row").help(format!("a row is `{EXPECTED}`"))
                );
            }
            let cut = rows::unreadable(output, line, EXPECTED, is_row)?;
            self.sections[self.current].library.abi.incomplete = Some(cut);
        }
        Ok(())
    }

    fn include(&mut self, name: &str, tags: &Tags) -> Result<()> {
        self.included += 1;
        if self.including.len() >= limits::INCLUDE_DEPTH {
            return Err(limits::exceeded("the depth of #include", limits::INCLUDE_DEPTH));
        } else if self.included > limits::INCLUDED_FILES {
            return Err(limits::exceeded("the number of included files", limits::INCLUDED_FILES));
        }
        let referrer = self.including.last().map(String::as_str);
        let Some(found) =
            self.context.resolver.find(&FileRequest::Include { name, referrer }).pop()
        else {
            return Err(Error::new(format!("cannot include \"{name}\""))
                .help("an included file must be in the folder of the first one, or below it"));
        };
        if self.including.contains(&found.path) {
            return Err(
                Error::new(format!("\"{name}\" includes itself")).help("remove the #include")
            );
        }
        self.including.push(found.path.clone());
        let mut read = || {
            let text = text_cleanup::decode(&found.bytes)?;
            text_cleanup::outputs(&text).iter().try_for_each(|output| self.read_lines(output, tags))
        };
        read().map_err(|error| error.in_file(&found.path))?;
        self.including.pop();
        Ok(())
    }

    fn add(&mut self, row: &Row, tags: &Tags) -> Result<()> {
        let arch = self.context.arch.unwrap_or(debian_arch::host());
        if !tags.iter().all(|(tag, value)| debian_arch::allows(arch, tag, value)) {
            return Ok(());
        }
        let has = |wanted: &str| tags.iter().any(|(tag, _)| tag == wanted);
        let section = &mut self.sections[self.current];
        let (name, node) = row.subject.rsplit_once('@').unwrap_or((row.subject, "Base"));
        let node_of = |name: &str| (name != "Base").then(|| Arc::<str>::from(name));
        let since = Some(Arc::from(row.since));
        let pattern = if has("regex") {
            crate::names::regex(row.subject)?;
            let syntax =
                if has("symver") { PatternSyntax::NodeRegex } else { PatternSyntax::Regex };
            Pattern::new(row.subject, syntax, None)
        } else if has("symver") {
            Pattern::new("*", PatternSyntax::Glob, node_of(row.subject))
        } else if name == "*" {
            Pattern { optional: true, ..Pattern::new("*", PatternSyntax::Glob, node_of(node)) }
        } else if has("c++") {
            Pattern::new(name, PatternSyntax::Literal, node_of(node))
        } else if name == node {
            section.library.abi.nodes.push(Node { since, ..Node::new(node) });
            return Ok(());
        } else {
            let version =
                node_of(node).map_or(Version::Unversioned, |node| Version::node(node, None));
            let optionality = has("optional").then_some(Optionality::Tagged);
            let symbol = Symbol { since, optionality, ..Symbol::new(name, version) };
            section.symbols.insert(row.subject.to_owned(), Some(symbol));
            return Ok(());
        };
        let optional = pattern.optional || has("optional");
        section.library.abi.patterns.push(Pattern { optional, demangled: has("c++"), ..pattern });
        Ok(())
    }
}

fn with_tags(inherited: &Tags, written: &str) -> Tags {
    let mut tags = inherited.clone();
    for tag in written.split('|').filter(|tag| !tag.is_empty()) {
        let (name, value) = tag.split_once('=').unwrap_or((tag, ""));
        tags.retain(|(other, _)| other != name);
        tags.push((name.to_owned(), value.to_owned()));
    }
    tags
}

fn split_tags(text: &str) -> Option<(&str, &str)> {
    text.strip_prefix('(').map_or(Some(("", text)), |rest| rest.split_once(')'))
}

fn include(text: &str) -> Option<(&str, &str)> {
    let (tags, rest) = split_tags(text.trim())?;
    let name = rest.strip_prefix("#include")?.trim().strip_prefix('"')?.strip_suffix('"')?;
    Some((tags, name)).filter(|_| !name.ends_with(".h"))
}

fn row(text: &str) -> Option<Row<'_>> {
    let (tags, rest) = split_tags(text.trim())?;
    let quote = rest.chars().next().filter(|c| !tags.is_empty() && matches!(c, '"' | '\''));
    let (subject, rest) = match quote {
        Some(quote) => rest[1..].split_once(quote)?,
        None => field(rest)?,
    };
    let (since, rest) = field(rest)?;
    let is_pattern = tags.split('|').any(|tag| matches!(tag, "symver" | "regex"));
    let has_version = subject.rsplit_once('@').is_some_and(|(name, node)| {
        !name.is_empty() && !name.ends_with('@') && !name.starts_with('#') && !node.is_empty()
    });
    // Templates may leave the package version to a variable.
    let is_version = since.starts_with(|c: char| c.is_ascii_digit() || "#$@".contains(c));
    let has_template_id = rest.bytes().all(|byte| byte.is_ascii_digit());
    ((is_pattern || has_version) && is_version && has_template_id).then_some(Row {
        tags,
        subject,
        since,
    })
}

fn header(text: &str) -> Option<&str> {
    let (soname, dependency) = field(text)?;
    let (_, after) = soname.rsplit_once(".so")?;
    let names_a_package =
        dependency.starts_with(|c: char| c.is_ascii_alphanumeric() || "#$@".contains(c));
    let is_prose =
        dependency.split_whitespace().count() > 2 && !dependency.contains(['#', '(', ',']);
    let is_soname = rows::is_name(soname) && (after.is_empty() || after.starts_with(['.', '-']));
    (is_soname && names_a_package && !is_prose).then_some(soname)
}

fn resembles_row(output: &Output, line: &Line) -> bool {
    let text = line.text.trim();
    let Some((first, rest)) = field(text).filter(|_| !text.starts_with(['#', '|', '*'])) else {
        return false;
    };
    let is_last =
        output.ends_mid_line && output.lines.last().is_some_and(|l| l.number == line.number);
    let is_indented = line.text.starts_with(' ') && !line.text.starts_with("  ");
    let words = rest.split_whitespace().count();
    let (name, _) = first.split_once('@').unwrap_or_default();
    (rows::is_name(name) && words <= 2)
        || (is_indented && text.starts_with('('))
        || (is_indented
            && rows::is_name(first)
            && (is_last || (words == 1 && rest.starts_with(char::is_numeric))))
}
