//! The names of libraries and their files.

const EXTENSIONS: [&str; 4] = [".so", ".dylib", ".dll", ".DLL"];

/// The last part of a path as any system writes it.
pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// A library's file name or soname without its version: `libc-2.12.so` and `libc.so.6` are `libc`.
pub fn library_stem(name: &str) -> &str {
    let stem = without_extension(file_name(name));
    if has_hash(stem) {
        without_hashes(before_first_dot(stem))
    } else {
        without_final_version(stem)
    }
}

/// As `libz.so`, `libz.so.1.3`, `libz.dylib`, `zlib.dll` and Python's `zlib.pyd` are.
pub fn is_named_like_library(name: &str) -> bool {
    has_library_version(name)
        || name.ends_with(".pyd")
        || EXTENSIONS.iter().any(|extension| name.ends_with(extension))
}

/// As `libz.so.1.3` and `libssl.so.1.0.2k` have.
pub fn has_library_version(name: &str) -> bool {
    let Some((_, version)) = name.rsplit_once(".so.") else { return false };
    version.split('.').all(|part| part.starts_with(|first: char| first.is_ascii_digit()))
}

/// Whether it has the hash that auditwheel and delvewheel give each library that they copy into a
/// wheel, as `libz-1a2b3c4d.so.1` has.
pub fn has_hash(name: &str) -> bool {
    let first_part = before_first_dot(name);
    without_hashes(first_part) != first_part
}

fn before_first_dot(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}

fn without_hashes(mut stem: &str) -> &str {
    while let Some((start, end)) = stem.rsplit_once('-')
        && matches!(end.len(), 8 | 32)
        && end.bytes().all(|byte| byte.is_ascii_hexdigit())
        && !is_date(end)
    {
        stem = start;
    }
    stem
}

fn is_date(text: &str) -> bool {
    text.starts_with("20") && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A path without the long placeholder that conda replaces with the folder it installs into.
pub fn without_conda_prefix(path: &str) -> &str {
    let placeholder = path.rfind("_placehold").or(path.rfind("anaconda1anaconda2anaconda3"));
    let after = placeholder.and_then(|start| path[start..].split_once('/'));
    after.map_or(path, |(_, rest)| rest)
}

/// What follows the extension goes with it, as in `.so.6`.
fn without_extension(name: &str) -> &str {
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
        assert_eq!(library_stem("libz-1a2b3c44.so.1"), "libz");
        assert_eq!(library_stem("libblas-r0-1a2b3c4d.3.21.so"), "libblas-r0");
        assert!(!has_hash("libt-20240101.so"));
    }
}
