//! Debian's symbols files, deb-symbols(5), and their source templates, deb-src-symbols(5), which
//! add tags, patterns and includes.
//!
//! ```text
//! libz.so.1 zlib1g #MINVER#
//!  deflate@Base 1:1.1.4
//!  (c++|optional)"ns::open()@V1" 1.2
//! ```

mod substitutions;
mod syntax;
mod tags;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::format::{Reader, Signature};
use super::placeholders;
use super::rows::{BASE_VERSION, RowSyntax};
use crate::error::{Error, ErrorKind, Result};
use crate::limits;
use crate::model::{
    Abi, Library, Naming, Node, Omission, Optionality, Pattern, PatternSyntax, Symbol, Version,
};
use crate::names::{PerlRegex, RegexBudget};
use crate::read::text_cleanup::{self, Line, Output};
use crate::read::{Context, FileRequest, FileResolver};
use crate::target::debian_host;
use syntax::Row;
use tags::Tags;

pub const READER: Reader = Reader { signature: Signature::Rows(is_row), read };

const SYNTAX: RowSyntax = RowSyntax { synopsis: " name@NODE minimum-version", is_row };

/// The state of reading one file and all that it includes.
struct SymbolsFile<'a> {
    resolver: &'a dyn FileResolver,
    /// The Debian architecture whose rows are kept.
    arch: &'a str,
    /// The first takes the rows before any header.
    sections: Vec<Section>,
    section_by_soname: FxHashMap<String, usize>,
    current_section: usize,
    /// The paths of the files that are being included, the innermost last.
    include_stack: Vec<String>,
    include_count: usize,
    regexes: RegexBudget,
}

/// The rows under the headers of one soname.
#[derive(Default)]
struct Section {
    abi: Abi,
    /// By `name@NODE`, since a later row replaces an earlier one.
    symbols: FxHashMap<String, Symbol>,
}

fn read(output: &Output, context: &Context) -> Result<Vec<Library>> {
    let mut file = SymbolsFile {
        resolver: context.resolver,
        arch: context.arch.unwrap_or(debian_host()),
        sections: vec![Section::default()],
        section_by_soname: FxHashMap::default(),
        current_section: 0,
        include_stack: Vec::new(),
        include_count: 0,
        regexes: RegexBudget::default(),
    };
    file.read_lines(output, &Tags::default())?;
    Ok(file.sections.into_iter().map(Section::finish).collect())
}

fn is_row(text: &str) -> bool {
    syntax::parse_row(text).is_some() || syntax::parse_include(text).is_some()
}

impl SymbolsFile<'_> {
    /// `inherited` are the tags of the `#include` lines that led here.
    fn read_lines(&mut self, output: &Output, inherited: &Tags) -> Result<()> {
        for line in &output.lines {
            self.read_line(output, line, inherited).map_err(|error| error.at_line(line.number))?;
        }
        Ok(())
    }

    fn read_line(&mut self, output: &Output, line: &Line, inherited: &Tags) -> Result<()> {
        let text = line.text.trim();
        if let Some(include) = syntax::parse_include(text) {
            self.include(include.file, &inherited.with(include.tags))?;
        } else if let Some(row) = syntax::parse_missing_row(text) {
            self.section().symbols.remove(row.subject);
        } else if let Some(row) = syntax::parse_row(text) {
            let tags = inherited.with(row.tags);
            if tags.allow(self.arch) {
                self.add_row(&row, &tags)?;
            }
        } else if let Some(soname) = syntax::parse_header(text) {
            placeholders::refuse(soname)?;
            self.enter_section(soname);
        } else if syntax::resembles_row(output, line) {
            if !self.include_stack.is_empty() {
                // An included file need not be a symbols file at all, so its text is not shown.
                return Err(Error::new("cannot read this row")
                    .help(format!("a row is `{}`", SYNTAX.synopsis)));
            }
            self.section().abi.incomplete = Some(SYNTAX.cut_or_error(output, line)?);
        }
        Ok(())
    }

    fn add_row(&mut self, row: &Row, tags: &Tags) -> Result<()> {
        if !tags.has("regex") {
            placeholders::refuse(row.subject)?;
        }
        if !tags.has("subst") {
            return self.sections[self.current_section].add(row, tags, &mut self.regexes);
        }
        let subject = substitutions::expand(row.subject, self.arch)?;
        let (name, node) = subject.rsplit_once('@').unwrap_or((&subject, BASE_VERSION));
        let row = Row { subject: &subject, name, node, ..*row };
        self.sections[self.current_section].add(&row, tags, &mut self.regexes)
    }

    fn section(&mut self) -> &mut Section {
        &mut self.sections[self.current_section]
    }

    fn enter_section(&mut self, soname: &str) {
        if let Some(&index) = self.section_by_soname.get(soname) {
            self.current_section = index;
            return;
        }
        self.current_section = self.sections.len();
        self.section_by_soname.insert(soname.to_owned(), self.current_section);
        let abi = Abi { name: Some(soname.to_owned()), naming: Naming::Soname, ..Abi::default() };
        self.sections.push(Section { abi, ..Section::default() });
    }

    fn include(&mut self, name: &str, tags: &Tags) -> Result<()> {
        self.include_count += 1;
        if self.include_stack.len() >= limits::INCLUDE_DEPTH {
            return Err(limits::exceeded("the depth of #include", limits::INCLUDE_DEPTH));
        }
        if self.include_count > limits::INCLUDED_FILES {
            return Err(limits::exceeded("the number of included files", limits::INCLUDED_FILES));
        }
        let referrer = self.include_stack.last().map(String::as_str);
        let request = FileRequest::Include { name, referrer };
        let Some(found) = self.resolver.find(&request).pop() else {
            return Err(Error::new(format!("cannot include \"{name}\""))
                .with_kind(ErrorKind::Io)
                .help("an included file must be in the folder of the first one, or below it"));
        };
        if self.include_stack.contains(&found.path) {
            return Err(
                Error::new(format!("\"{name}\" includes itself")).help("remove the #include")
            );
        }
        self.include_stack.push(found.path.clone());
        self.read_included(&found.bytes, tags).map_err(|error| error.in_file(&found.path))?;
        self.include_stack.pop();
        Ok(())
    }

    fn read_included(&mut self, bytes: &[u8], tags: &Tags) -> Result<()> {
        let text = text_cleanup::decode(bytes)?;
        for output in text_cleanup::outputs(&text) {
            self.read_lines(&output, tags)?;
        }
        Ok(())
    }
}

impl Section {
    fn add(&mut self, row: &Row, tags: &Tags, regexes: &mut RegexBudget) -> Result<()> {
        if let Some(mut pattern) = pattern_of(row, tags, regexes)? {
            pattern.optional |= tags.has("optional");
            pattern.demangled = tags.has("c++") && !tags.has_before("regex", "c++");
            self.abi.patterns.push(pattern);
            return Ok(());
        }
        let since = Some(Arc::from(row.minimum_version));
        let Row { name, node, .. } = *row;
        if name == node {
            self.abi.nodes.push(Node { since, ..Node::new(node) });
            return Ok(());
        }
        let version = match node_unless_base(node) {
            Some(node) => Version::node(node, None),
            None => Version::Unversioned,
        };
        let mut symbol = Symbol { since, ..Symbol::new(name, version) };
        if tags.has("optional") {
            symbol.optionality = Some(Optionality::Tagged);
        }
        self.symbols.insert(row.subject.to_owned(), symbol);
        Ok(())
    }

    fn finish(mut self) -> Library {
        self.abi.symbols = self.symbols.into_values().collect();
        // Only libraries from GNU linkers have markers, and only those show an empty node.
        if self.abi.nodes.is_empty() {
            self.abi.omits.push(Omission::EmptyNodes);
        }
        self.abi.into()
    }
}

/// The pattern that a row is, if it is one: see "Using symbol patterns" in deb-src-symbols(5).
fn pattern_of(row: &Row, tags: &Tags, regexes: &mut RegexBudget) -> Result<Option<Pattern>> {
    let Row { name, node, .. } = *row;
    let pattern = if tags.has("regex") {
        // Compiled here only to report a fault at its line.
        PerlRegex::new(row.subject, regexes)?;
        // Each tag before `regex` changes what it is matched against.
        let is_of_node = tags.has_before("symver", "regex");
        let syntax = if is_of_node { PatternSyntax::NodeRegex } else { PatternSyntax::Regex };
        if tags.has_before("regex", "c++") && !row.subject.starts_with("^_Z") {
            Pattern::new(format!("^(?=_Z).*?(?:{})", row.subject), syntax, None)
        } else {
            Pattern::new(row.subject, syntax, None)
        }
    } else if tags.has("symver") {
        Pattern::new("*", PatternSyntax::Glob, node_unless_base(row.subject))
    } else if name == "*" {
        // The old way to write `(symver|optional)NODE`.
        Pattern { optional: true, ..Pattern::new("*", PatternSyntax::Glob, node_unless_base(node)) }
    } else if tags.has("c++") {
        Pattern::new(name, PatternSyntax::Literal, node_unless_base(node))
    } else {
        return Ok(None);
    };
    Ok(Some(pattern))
}

fn node_unless_base(node: &str) -> Option<Arc<str>> {
    if node == BASE_VERSION { None } else { Some(node.into()) }
}
