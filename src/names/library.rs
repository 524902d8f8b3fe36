//! The names of libraries and their files.

/// The last part of a path as any system writes it.
pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// A library's file name or soname without its version: `libc-2.12.so` and `libc.so.6` are `libc`.
pub fn library_stem(name: &str) -> &str {
    without_final_version(without_extension(file_name(name)))
}

/// What follows the extension goes with it, as in `.so.6`.
fn without_extension(name: &str) -> &str {
    const EXTENSIONS: [&str; 4] = [".so", ".dylib", ".dll", ".DLL"];
    let last = EXTENSIONS.iter().filter_map(|extension| name.rfind(extension)).max();
    &name[..last.unwrap_or(name.len())]
}

/// A final number is a version if it follows a dash or has a dot. That of `libxml2` is not.
fn without_final_version(stem: &str) -> &str {
    let word = stem.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    if let Some(before_dash) = word.strip_suffix('-') {
        return before_dash;
    }
    let number = &stem[word.len()..];
    if number.contains('.') && !word.is_empty() { word } else { stem }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stems_drop_only_the_version() {
        for name in ["libc.so.6", "/lib/libc-2.12.so", "libc.1.dylib", "libc.so"] {
            assert_eq!(library_stem(name), "libc");
        }
        assert_eq!(library_stem("libpython3.12.so.1.0"), "libpython");
        assert_eq!(library_stem("libxml2.so.2"), "libxml2");
    }
}
