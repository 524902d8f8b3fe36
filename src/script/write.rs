//! Writes version scripts.

pub fn script_entry(text: &str, is_literal: bool, is_demangled: bool) -> String {
    let is_word = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.$".contains(&byte))
        && !["global", "local", "extern"].contains(&text);
    let word = if is_literal && !is_word { format!("\"{text}\"") } else { text.to_owned() };
    if is_demangled {
        format!("    extern \"C++\" {{ {word}; }};\n")
    } else {
        format!("    {word};\n")
    }
}
