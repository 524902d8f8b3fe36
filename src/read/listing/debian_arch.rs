//! The `arch`, `arch-bits` and `arch-endian` tags of Debian symbols templates, as
//! deb-src-symbols(5) describes them.

use crate::model::ByteOrder;
use crate::target;

/// The Debian name of the machine that symgate runs on.
pub fn host() -> &'static str {
    target::debian_host()
}

/// Whether a row with this tag applies to the architecture `arch`. Other tags restrict nothing.
pub fn allows(arch: &str, tag: &str, value: &str) -> bool {
    let (system, name) = arch.rsplit_once('-').unwrap_or(("linux", arch));
    let port = target::debian_port(name);
    match tag {
        "arch" => Architecture { name: arch, system, cpu: port.cpu }.is_allowed_by(value),
        "arch-bits" => (value == "64") == (port.machine.pointer_size == 8),
        "arch-endian" => (value == "big") == (port.machine.byte_order == ByteOrder::Big),
        _ => true,
    }
}

/// An architecture such as `armhf` or `hurd-i386`, with the parts that wildcards match.
struct Architecture<'a> {
    name: &'a str,
    system: &'a str,
    cpu: &'a str,
}

impl Architecture<'_> {
    /// A list either names the architectures that it allows, or with `!` those that it does not.
    fn is_allowed_by(&self, list: &str) -> bool {
        let mut names_allowed_ones = false;
        let mut is_named = false;
        for word in list.split([' ', ',']).filter(|word| !word.is_empty()) {
            if let Some(excluded) = word.strip_prefix('!') {
                if self.matches(excluded) {
                    return false;
                }
            } else {
                names_allowed_ones = true;
                is_named |= self.matches(word);
            }
        }
        is_named || !names_allowed_ones
    }

    /// Matches its own name, and wildcards such as `any`, `linux-any` and `any-arm`.
    fn matches(&self, word: &str) -> bool {
        if word == self.name || word == "any" {
            return true;
        }
        let mut parts = word.rsplit('-');
        let (Some(cpu), Some(system)) = (parts.next(), parts.next()) else {
            return false;
        };
        (system == "any" || system == self.system) && (cpu == "any" || cpu == self.cpu)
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
