//! The `arch`, `arch-bits` and `arch-endian` tags of Debian symbols templates, as
//! deb-src-symbols(5) describes them.

use crate::model::ByteOrder;
use crate::target::{self, DebianPort};

/// Whether a row with this tag applies to the architecture `arch`. Other tags restrict nothing.
pub fn allows(arch: &str, tag: &str, value: &str) -> bool {
    match tag {
        "arch" => Architecture::named(arch).is_allowed_by(value),
        "arch-bits" => (value == "64") == (pointer_size(arch) == 8),
        "arch-endian" => (value == "big") == (port(arch).machine.byte_order == ByteOrder::Big),
        _ => true,
    }
}

/// In bytes.
pub fn pointer_size(arch: &str) -> u64 {
    port(arch).machine.pointer_size
}

/// The name that wildcards such as `any-arm` match.
pub fn cpu(arch: &str) -> &str {
    port(arch).cpu
}

fn port(arch: &str) -> DebianPort<'_> {
    target::debian_port(arch.rsplit('-').next().unwrap_or(arch))
}

/// An architecture such as `armhf` or `hurd-i386`, as its row in dpkg's `tupletable`: the ABI, the
/// C library, the system and the CPU.
#[derive(PartialEq)]
struct Architecture<'a>([&'a str; 4]);

impl<'a> Architecture<'a> {
    fn named(arch: &'a str) -> Self {
        let mut parts = arch.rsplit('-');
        let abi = match parts.next() {
            Some("armhf") => "eabihf",
            Some("armel") => "eabi",
            Some("x32") => "x32",
            Some("mips64" | "mips64el" | "mips64r6" | "mips64r6el") => "abi64",
            _ => "base",
        };
        let system = parts.next().unwrap_or("linux");
        let usual_libc = match system {
            "darwin" | "dragonflybsd" | "freebsd" | "netbsd" | "openbsd" => "bsd",
            "aix" | "solaris" => "sysv",
            "uclinux" => "uclibc",
            _ => "gnu",
        };
        Self([abi, parts.next().unwrap_or(usual_libc), system, cpu(arch)])
    }

    /// The first word that matches decides. If none does, any word with `!` allows it.
    fn is_allowed_by(&self, list: &str) -> bool {
        let list = list.to_ascii_lowercase();
        for word in list.split([' ', ',']).filter(|word| !word.is_empty()) {
            if self.matches(word.trim_start_matches('!')) {
                return !word.starts_with('!');
            }
        }
        list.contains('!') || list.trim().is_empty()
    }

    /// Matches its own name, and wildcards such as `any`, `any-arm` and `musl-linux-any`.
    fn matches(&self, word: &str) -> bool {
        if !word.split('-').any(|part| part == "any") {
            return Architecture::named(word) == *self;
        }
        word.rsplit('-').zip(self.0.iter().rev()).all(|(part, own)| part == "any" || part == *own)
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
        assert!(allows("amd64", "arch", "!musl-linux-any"));
        assert!(allows("musl-linux-armhf", "arch", "eabihf-any-any-arm"));
        assert!(!allows("musl-linux-amd64", "arch", "amd64 gnu-any-any"));
        assert!(allows("amd64", "arch", "!i386 arm64"));
        assert!(allows("amd64", "arch", "AMD64"));
        assert!(!allows("i386", "arch-bits", "64"));
        assert!(allows("s390x", "arch-endian", "big"));
    }
}
