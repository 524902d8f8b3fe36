//! Text as people have it: saved on Windows, copied from a page or a terminal, quoted in a mail.
//! It is cleaned once here, ahead of every reader: `decode`, then `plain`, then `outputs`.

mod characters;
mod gutter;
mod prompt;

pub use characters::{decode, plain};

/// What one command printed, or all of a text that shows no command.
#[derive(Debug, Default)]
pub struct Output<'a> {
    /// What was typed after the prompt.
    pub command: Option<&'a str>,
    /// Without empty lines.
    pub lines: Vec<Line<'a>>,
    /// The last line has no line break, so it may be only the start of one.
    ends_mid_line: bool,
    /// The number of the first line that stands for lines left out, such as `...`.
    elision: Option<usize>,
}

/// A line without its quoting and its gutter.
#[derive(Debug, Clone, Copy)]
pub struct Line<'a> {
    /// In the file as it was given, counted from 1.
    pub number: usize,
    pub text: &'a str,
    /// It stands outside the Markdown fences of a text that has some.
    pub is_prose: bool,
}

/// Splits a text at its shell prompts, and strips quoting, fences and gutters from the rest.
pub fn outputs(text: &str) -> Vec<Output<'_>> {
    let mut lines = Vec::new();
    for (index, line) in text.lines().enumerate() {
        lines.push(Line { number: index + 1, text: without_mail_quoting(line), is_prose: false });
    }
    let last_line_number = lines.len();
    strip_fences(&mut lines);
    gutter::strip(&mut lines);
    lines.retain(|line| !line.text.trim_start().is_empty());

    let mut outputs = Vec::new();
    let mut current = Output::default();
    for (index, &line) in lines.iter().enumerate() {
        if let Some(command) = prompt::command_in(line.text)
            && !current.has_as_comment(&line, lines.get(index + 1))
        {
            outputs.push(current);
            current = Output { command: Some(command), ..Output::default() };
        } else if is_elision(line.text) && !current.is_tagged_yaml() {
            current.elision.get_or_insert(line.number);
        } else {
            current.ends_mid_line = line.number == last_line_number && !text.ends_with('\n');
            current.lines.push(line);
        }
    }
    outputs.push(current);
    outputs.retain(|output| !output.lines.is_empty());
    outputs
}

impl<'a> Output<'a> {
    /// The last line, if it has no line break and so may be only the start of one.
    pub fn unfinished_line(&self) -> Option<&Line<'a>> {
        if self.ends_mid_line { self.lines.last() } else { None }
    }

    /// Whether this is the `unfinished_line`.
    pub fn is_unfinished(&self, line: &Line) -> bool {
        self.unfinished_line().is_some_and(|last| last.number == line.number)
    }

    /// The lines that are not prose, for formats that are not read row by row. Each stays on its
    /// line, so that errors point to the right one.
    pub fn document(&self, starts_here: impl Fn(&str) -> bool) -> String {
        let lines = self.lines.iter().filter(|line| !line.is_prose);
        let mut document = String::new();
        let mut line_number = 1;
        for line in lines.skip_while(|line| !starts_here(line.text)) {
            document.extend(std::iter::repeat_n('\n', line.number - line_number));
            document.push_str(line.text);
            line_number = line.number;
        }
        document.push('\n');
        document
    }

    /// Why rows are known to be missing, going by the paste and not by its format.
    pub fn known_gap(&self) -> Option<String> {
        if let Some(command) = self.command
            && let Some(filter) = prompt::filter_in(command)
        {
            return Some(format!("it went through {filter}"));
        }
        let line_number = self.elision?;
        Some(format!("line {line_number} stands for rows left out"))
    }

    /// Between two names of a list, `# nm -D` says where they came from, and is not root's prompt.
    fn has_as_comment(&self, line: &Line, next: Option<&Line>) -> bool {
        line.text.trim_start().starts_with('#')
            && self.lines.last().is_some_and(is_bare_name)
            && next.is_some_and(is_bare_name)
            && !self.command.is_some_and(prompt::lists_symbols)
    }

    /// In YAML, three dots end the document and leave nothing out.
    fn is_tagged_yaml(&self) -> bool {
        self.lines.iter().take(20).any(|line| line.text.starts_with("--- !"))
    }
}

fn is_bare_name(line: &Line) -> bool {
    line.text.trim().chars().all(|c| c.is_alphanumeric() || "_.@$".contains(c))
}

fn without_mail_quoting(mut text: &str) -> &str {
    while let Some(rest) = text.strip_prefix('>') {
        text = rest.strip_prefix(' ').unwrap_or(rest);
    }
    text.trim_end_matches([' ', '\x0c'])
}

/// Drops the fences of Markdown's code blocks, and marks what lies outside them as prose.
fn strip_fences(lines: &mut Vec<Line>) {
    if !lines.iter().any(is_fence) {
        return;
    }
    let mut is_outside = true;
    for line in lines.iter_mut() {
        if is_fence(line) {
            is_outside = !is_outside;
        }
        line.is_prose = is_outside;
    }
    lines.retain(|line| !is_fence(line));
}

fn is_fence(line: &Line) -> bool {
    let text = line.text.trim_start();
    (text.starts_with("```") || text.starts_with("~~~")) && text.len() < 24
}

/// Whether a line stands for lines left out, as `...` and `[snip]` do.
fn is_elision(text: &str) -> bool {
    const WORDS: [&str; 4] = ["snip", "truncated", "omitted", "more lines"];
    let text = text.trim();
    // The rows of the largest listings start with an address.
    if text.len() > 80 || text.starts_with('0') {
        return false;
    }
    let unbracketed = text.trim_matches(['[', ']', '(', ')', '<', '>', ' ']);
    if matches!(unbracketed, "..." | "…" | "....") || text.contains("file has been truncated") {
        return true;
    }
    let is_remark =
        unbracketed.len() < text.len() || text.starts_with("...") || text.starts_with('…');
    is_remark && WORDS.iter().any(|word| unbracketed.contains(word))
}
