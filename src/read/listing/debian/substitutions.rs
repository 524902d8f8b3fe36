//! The `(subst)` tag of pkg-kde-tools, under which `{size_t}` stands for what that type is on each
//! architecture.

use crate::error::{Error, Result};
use crate::read::listing::debian_arch;

/// A row's subject for a Debian architecture.
pub fn expand(subject: &str, arch: &str) -> Result<String> {
    let mut expanded = String::new();
    let mut rest = subject;
    while let Some((before, after)) = rest.split_once('{')
        && let Some((name, after)) = after.split_once('}')
    {
        expanded.push_str(before);
        match value(name, arch) {
            Some(value) => expanded.push_str(&value),
            // A demangled name has braces of its own.
            None if name.contains('#') => expanded.extend(["{", name, "}"]),
            None => {
                return Err(Error::new(format!("the substitution {{{name}}} is not known"))
                    .help("use the symbols file of the built package, which has them expanded"));
            }
        }
        rest = after;
    }
    Ok(expanded + rest)
}

fn value(name: &str, arch: &str) -> Option<String> {
    let pointer_size = debian_arch::pointer_size(arch);
    // The offset in a thunk's name, as it is with pointers of 4 bytes.
    if let Some(offset) = name.strip_prefix("vt=") {
        return Some((offset.parse::<u64>().ok()?.checked_mul(pointer_size / 4)?).to_string());
    }
    match name.strip_prefix("c++:") {
        Some(name) => Some(built_in(name, arch, pointer_size == 8)?.spelled.to_owned()),
        None => Some(built_in(name, arch, pointer_size == 8)?.code.to_string()),
    }
}

struct BuiltIn {
    /// In a mangled name.
    code: char,
    spelled: &'static str,
}

fn built_in(name: &str, arch: &str, has_64_bits: bool) -> Option<BuiltIn> {
    let (code_if_so, other_code, is_so) = match name {
        "size_t" => ('m', 'j', has_64_bits),
        "ssize_t" | "intptr_t" => ('l', 'i', has_64_bits),
        "int64_t" => ('l', 'x', has_64_bits),
        "uint64_t" => ('m', 'y', has_64_bits),
        "qptrdiff" => ('x', 'i', has_64_bits),
        "quintptr" => ('y', 'j', has_64_bits),
        "qreal" => ('f', 'd', ["arm", "armeb", "armel", "armhf", "sh4"].contains(&arch)),
        "long_double" => (
            'g',
            'e',
            ["alpha", "powerpc", "powerpcspe", "ppc64", "ppc64el", "s390x"].contains(&arch),
        ),
        "time_t" => ('x', 'l', arch == "x32"),
        _ => return None,
    };
    let code = if is_so { code_if_so } else { other_code };
    let spelled = match code {
        'i' => "int",
        'j' => "unsigned int",
        'l' => "long",
        'm' => "unsigned long",
        'x' => "long long",
        'y' => "unsigned long long",
        'f' => "float",
        'd' => "double",
        'e' => "long double",
        _ => "__float128",
    };
    Some(BuiltIn { code, spelled })
}
