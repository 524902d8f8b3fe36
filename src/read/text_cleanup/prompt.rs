//! The shell prompts in a paste from a terminal, and the commands typed at them.

const LISTING_TOOLS: [&str; 3] = ["nm", "readelf", "objdump"];

/// Commands that leave out rows, or parts of them.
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

/// The command in a line that starts with a prompt, such as `user@host:~$ nm -D libz.so`.
pub fn command_in(line: &str) -> Option<&str> {
    let line = line.trim_start();
    // The rows of the largest listings start with an address.
    if line.starts_with('0') {
        return None;
    }
    let (before_sign, rest) = line.split_at(line.find(['$', '#', '%', '>', '❯'])?);
    let mut characters = rest.chars();
    let sign = characters.next()?;
    let command = characters.as_str();
    if !command.is_empty() && !command.starts_with(' ') {
        return None;
    }
    let is_prompt = match sign {
        '>' => is_windows_prompt(before_sign),
        // These two also start comments and headings.
        '#' | '%' if before_sign.is_empty() => lists_symbols(command),
        _ => is_unix_prompt(before_sign, sign),
    };
    if is_prompt { Some(command.trim()) } else { None }
}

/// The first stage of a pipeline that filters its input.
pub fn filter_in(command: &str) -> Option<&str> {
    let mut tools = command.split('|').filter_map(|stage| stage.split_whitespace().next());
    tools.find(|tool| FILTERS.contains(tool))
}

/// `PS C:\src>` or `C:\src>`.
fn is_windows_prompt(before_sign: &str) -> bool {
    before_sign.starts_with("PS ") || before_sign.get(1..3) == Some(":\\")
}

/// `$`, `bash-5.2$`, `user@host:~$`, `[user@host src]#` or `~/src$`.
fn is_unix_prompt(before_sign: &str, sign: char) -> bool {
    let names_a_folder = before_sign.contains([':', '~', '/']) || before_sign.ends_with(']');
    before_sign.is_empty()
        || before_sign.starts_with("bash-")
        || (before_sign.contains('@') && names_a_folder && before_sign.len() < 200)
        || (sign == '$' && before_sign.starts_with(['~', '/']))
}

/// Whether a command runs one of the `LISTING_TOOLS`.
pub fn lists_symbols(command: &str) -> bool {
    let tool = command.split_whitespace().next().unwrap_or_default();
    let has_arguments = command.contains(".so") || command.contains(" -");
    has_arguments && LISTING_TOOLS.iter().any(|known| tool.ends_with(known))
}
