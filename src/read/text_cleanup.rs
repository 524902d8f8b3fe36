//! Text as people have it: saved on Windows, copied from a page or a terminal, quoted in a mail.
//! It is cleaned once here, ahead of every reader.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use crate::error::{Error, Result};
use crate::limits;
use crate::names::name_from_bytes;

#[derive(Debug, Clone, Copy)]
pub struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
    /// It stands outside the Markdown fences of a text that has some.
    pub is_prose: bool,
}

/// What one command printed, or all of a text that shows no command.
#[derive(Debug, Default)]
pub struct Output<'a> {
    pub command: Option<&'a str>,
    /// Without empty lines.
    pub lines: Vec<Line<'a>>,
    /// The last line has no line break, so it may be only the start of one.
    pub ends_mid_line: bool,
    /// A line that stands for lines left out, such as `...`.
    pub elision: Option<usize>,
}

pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    if bytes.len() as u64 > limits::TEXT_BYTES {
        return Err(limits::exceeded_bytes("the size of this text", limits::TEXT_BYTES));
    }
    let unmarked_utf16 = match bytes {
        [1..=255, 0, 1..=255, 0, ..] => Some((UTF_16LE, 0)),
        [0, 1..=255, 0, 1..=255, ..] => Some((UTF_16BE, 0)),
        _ => None,
    };
    let text = match Encoding::for_bom(bytes).or(unmarked_utf16) {
        Some((encoding, mark)) => encoding.decode_without_bom_handling(&bytes[mark..]).0,
        None => std::str::from_utf8(bytes).map_or_else(|_| escaped(bytes).into(), Cow::Borrowed),
    };
    let text = match text.find('\0').or_else(|| text.find('\x1a')) {
        // DOS editors end a file with ^Z, and some tools pad it.
        Some(at) if text[at..].trim_matches(['\0', '\x1a', '\r', '\n']).is_empty() && at > 0 => {
            text[..at].to_owned().into()
        }
        Some(_) => return Err(not_text()),
        None => text,
    };
    Ok(if text.contains('\r') {
        text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text
    })
}

fn not_text() -> Error {
    Error::new("this is neither text nor a library or package of a known kind")
        .help("docs/formats.md lists what symgate reads")
}

/// Bytes that are not UTF-8 are spelled as in the names of a binary, so that the two match.
fn escaped(bytes: &[u8]) -> String {
    bytes.utf8_chunks().map(|c| c.valid().to_owned() + &name_from_bytes(c.invalid())).collect()
}

/// Drops colours, and the invisible characters of web pages.
pub fn plain(text: &str) -> Cow<'_, str> {
    if text.is_ascii() && !text.contains('\x1b') {
        return Cow::Borrowed(text);
    }
    let mut out = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '\x1b' if chars.peek() == Some(&'[') => drop(chars.find(char::is_ascii_alphabetic)),
            '\u{a0}' | '\u{2002}'..='\u{200a}' | '\u{202f}' | '\u{3000}' => out.push(' '),
            '\u{200b}'..='\u{200f}' | '\u{feff}' => {}
            '“' | '”' => out.push('"'),
            _ => out.push(c),
        }
    }
    Cow::Owned(out)
}

/// Splits a text at its prompts, and strips quoting, fences and gutters from the rest.
pub fn outputs(text: &str) -> Vec<Output<'_>> {
    let numbered = text.lines().zip(1..);
    let mut lines: Vec<Line> = numbered
        .map(|(text, number)| Line { number, text: unquoted(text), is_prose: false })
        .collect();
    let last_line = lines.len();
    strip_fences(&mut lines);
    strip_gutter(&mut lines);

    let mut outputs = vec![Output::default()];
    for line in lines.into_iter().filter(|line| !line.text.trim_start().is_empty()) {
        if let Some(command) = command_after_prompt(line.text) {
            outputs.push(Output { command: Some(command), ..Output::default() });
        } else if let Some(output) = outputs.last_mut() {
            // In YAML, three dots end the document.
            let is_yaml =
                || output.lines.iter().take(20).any(|line| line.text.starts_with("--- !"));
            if is_elision(line.text) && !is_yaml() {
                output.elision.get_or_insert(line.number);
            } else {
                output.ends_mid_line = line.number == last_line && !text.ends_with('\n');
                output.lines.push(line);
            }
        }
    }
    outputs.retain(|output| !output.lines.is_empty());
    outputs
}

fn unquoted(mut text: &str) -> &str {
    while let Some(rest) = text.strip_prefix('>') {
        text = rest.strip_prefix(' ').unwrap_or(rest);
    }
    text.trim_end_matches([' ', '\x0c'])
}

fn strip_fences(lines: &mut Vec<Line>) {
    let is_fence = |line: &Line| {
        let text = line.text.trim_start();
        (text.starts_with("```") || text.starts_with("~~~")) && text.len() < 24
    };
    if lines.iter().any(is_fence) {
        let mut outside = true;
        lines.retain_mut(|line| {
            outside ^= is_fence(line);
            line.is_prose = outside;
            !is_fence(line)
        });
    }
}

/// Splits a line into its number in a gutter and the rest. `readelf` numbers its own rows, with
/// a colon and then a blank, which no gutter has.
fn split_gutter(text: &str) -> Option<(u32, &str)> {
    let text = text.trim_start();
    let digits = text.bytes().take(8).take_while(u8::is_ascii_digit).count();
    let (number, rest) = text.split_at(digits);
    let rest = match rest.strip_prefix(':') {
        Some(rest) if rest.starts_with(" 0") || rest.starts_with(" f") => return None,
        Some(rest) => rest,
        None if rest.is_empty() => rest,
        None => {
            let ruled = ['|', '│'].iter().find_map(|bar| rest.trim_start().strip_prefix(*bar));
            ruled.or_else(|| rest.strip_prefix(['\t', ' '])).or_else(|| rest.strip_prefix(". "))?
        }
    };
    Some((number.parse().ok().filter(|_| digits < 8)?, rest))
}

fn strip_gutter(lines: &mut [Line]) {
    let filled = lines.iter().filter(|line| !line.is_prose && !line.text.is_empty());
    let sample: Vec<_> = filled.take(200).map(|line| split_gutter(line.text)).collect();
    let counts_up = |pair: &&[Option<(u32, &str)>]| match pair {
        [Some((a, _)), Some((b, rest))] => (a + 1..a + 4).contains(b) && !rest.is_empty(),
        _ => false,
    };
    if sample.windows(2).filter(counts_up).count() * 2 >= sample.len().max(2) {
        for line in lines {
            line.text = split_gutter(line.text).map_or(line.text, |(_, rest)| rest);
        }
    }
}

fn command_after_prompt(text: &str) -> Option<&str> {
    let text = text.trim_start();
    // The rows of the largest listings start with an address.
    if text.starts_with('0') {
        return None;
    }
    let at = text.find(['$', '#', '%', '>', '❯'])?;
    let (prompt, rest) = text.split_at(at);
    let mut after_sign = rest.chars();
    let sign = after_sign.next()?;
    let command = after_sign.as_str();
    if !command.is_empty() && !command.starts_with(' ') {
        return None;
    }
    let is_prompt = match sign {
        '>' => prompt.starts_with("PS ") || prompt.get(1..3) == Some(":\\"),
        // These two also start comments and headings.
        '#' | '%' if prompt.is_empty() => {
            let tool = command.split_whitespace().next().unwrap_or_default();
            let names_a_file = command.contains(".so") || command.contains(" -");
            ["nm", "readelf", "objdump"].iter().any(|known| tool.ends_with(known)) && names_a_file
        }
        _ => {
            let names_a_place = prompt.contains([':', '~', '/']) || prompt.ends_with(']');
            prompt.is_empty()
                || prompt.starts_with("bash-")
                || (prompt.contains('@') && names_a_place && prompt.len() < 200)
                || (sign == '$' && prompt.starts_with(['~', '/']))
        }
    };
    is_prompt.then(|| command.trim())
}

fn is_elision(text: &str) -> bool {
    let text = text.trim();
    if text.len() > 80 || text.starts_with('0') {
        return false;
    }
    let bare = text.trim_matches(['[', ']', '(', ')', '<', '>', ' ']);
    let is_remark = bare.len() < text.len() || text.starts_with("...") || text.starts_with('…');
    matches!(bare, "..." | "…" | "....")
        || text.contains("file has been truncated")
        || (is_remark
            && ["snip", "truncated", "omitted", "more lines"].iter().any(|w| bare.contains(w)))
}

impl Output<'_> {
    /// The lines that are not prose, for formats that are not read row by row. Each stays on its
    /// line, so that errors point to the right one.
    pub fn document(&self, starts_here: impl Fn(&str) -> bool) -> String {
        let lines = self.lines.iter().filter(|line| !line.is_prose);
        let (mut text, mut number) = (String::new(), 1);
        for line in lines.skip_while(|line| !starts_here(line.text)) {
            text.extend(std::iter::repeat_n('\n', line.number - number));
            text.push_str(line.text);
            number = line.number;
        }
        text + "\n"
    }

    /// Why rows are known to be missing, going by the paste and not by its format.
    pub fn known_gap(&self) -> Option<String> {
        const FILTERS: [&str; 11] = [
            "grep",
            "egrep",
            "fgrep",
            "rg",
            "head",
            "tail",
            "awk",
            "sed",
            "cut",
            "findstr",
            "Select-String",
        ];
        let stages = self.command.into_iter().flat_map(|command| command.split('|'));
        let mut tools = stages.filter_map(|stage| stage.split_whitespace().next());
        match tools.find(|tool| FILTERS.contains(tool)) {
            Some(filter) => Some(format!("it went through {filter}")),
            None => self.elision.map(|line| format!("line {line} stands for rows left out")),
        }
    }
}
