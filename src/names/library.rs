//! The names of libraries and their files.

/// The last part of a path as any system writes it.
pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// A library's file name or soname without its version: `libc-2.12.so` and `libc.so.6` are `libc`.
pub fn library_stem(name: &str) -> &str {
    let name = file_name(name);
    let end = [".so", ".dylib", ".dll", ".DLL"].iter().filter_map(|s| name.rfind(s)).max();
    let stem = &name[..end.unwrap_or(name.len())];
    let unversioned = stem.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    match unversioned.strip_suffix('-') {
        Some(bare) => bare,
        None if stem[unversioned.len()..].contains('.') && !unversioned.is_empty() => unversioned,
        None => stem,
    }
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
