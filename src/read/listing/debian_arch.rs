//! The `arch`, `arch-bits` and `arch-endian` tags of Debian symbols templates.

/// The Debian name of the machine that symgate runs on.
pub fn host() -> &'static str {
    match std::env::consts::ARCH {
        "x86_64" => "amd64",
        "x86" => "i386",
        "aarch64" => "arm64",
        "arm" => "armhf",
        "powerpc64" if cfg!(target_endian = "little") => "ppc64el",
        "powerpc64" => "ppc64",
        "loongarch64" => "loong64",
        other => other,
    }
}

/// Whether a row with this tag applies. Other tags restrict nothing.
pub fn allows(arch: &str, tag: &str, value: &str) -> bool {
    let (system, name) = arch.rsplit_once('-').unwrap_or(("linux", arch));
    match tag {
        "arch" => {
            let listed: Vec<&str> =
                value.split([' ', ',']).filter(|word| !word.is_empty()).collect();
            let fits = |word: &str| word == arch || matches(word, system, name);
            let (negated, plain): (Vec<&str>, Vec<&str>) =
                listed.iter().partition(|w| w.starts_with('!'));
            !negated.iter().any(|word| fits(&word[1..]))
                && (plain.is_empty() || plain.into_iter().any(fits))
        }
        "arch-bits" => {
            (value == "64") == (name.contains("64") || matches!(name, "s390x" | "alpha"))
        }
        "arch-endian" => {
            let big = ["s390x", "powerpc", "ppc64", "sparc64", "mips", "mips64", "m68k", "hppa"];
            (value == "big") == big.contains(&name)
        }
        _ => true,
    }
}

/// Matches wildcards such as `linux-any` and `any-arm`.
fn matches(word: &str, system: &str, name: &str) -> bool {
    let cpu = match name {
        "armhf" | "armel" => "arm",
        "x32" => "amd64",
        other => other,
    };
    let mut parts = word.rsplit('-');
    match (parts.next(), parts.next()) {
        (Some(wanted_cpu), Some(wanted_system)) => {
            ["any", system].contains(&wanted_system) && ["any", cpu].contains(&wanted_cpu)
        }
        _ => word == "any",
    }
}

#[cfg(test)]
mod tests {
    use super::allows;

    #[test]
    fn restrictions_follow_dpkg() {
        assert!(allows("amd64", "arch", "arm64 any-amd64"));
        assert!(allows("armhf", "arch", "linux-any"));
        assert!(allows("i386", "arch", "!hurd-i386 !amd64"));
        assert!(!allows("amd64", "arch", "!amd64 !arm64"));
        assert!(!allows("i386", "arch-bits", "64"));
        assert!(allows("s390x", "arch-endian", "big"));
    }
}
