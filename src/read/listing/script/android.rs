//! The tags in the comments of Android's `.map.txt` files, which limit a name or a node to some
//! machines: `__atomic_inc; # arm x86`.

use crate::read::listing::debian_arch;

/// Each tag with Debian's name for its CPU.
const MACHINES: [(&str, &str); 7] = [
    ("arm", "arm"),
    ("arm64", "arm64"),
    ("x86", "i386"),
    ("x86_64", "amd64"),
    ("riscv64", "riscv64"),
    ("mips", "mipsel"),
    ("mips64", "mips64el"),
];

/// Tags that say nothing about machines. Most of the others have a `=`.
const OTHER_TAGS: [&str; 8] =
    ["var", "weak", "apex", "llndk", "vndk", "systemapi", "future", "platform-only"];

/// The CPUs that a comment names, if it is made of tags and is no prose.
pub fn cpus(comment: &str) -> Vec<&'static str> {
    let mut cpus = Vec::new();
    for word in comment.split_whitespace() {
        match MACHINES.iter().find(|(tag, _)| *tag == word) {
            Some((_, cpu)) => cpus.push(*cpu),
            None if word.contains('=') || OTHER_TAGS.contains(&word) => {}
            None => return Vec::new(),
        }
    }
    cpus
}

/// Whether what has this comment is there on a Debian architecture. Without one, everything is.
pub fn allows(comment: &str, arch: Option<&str>) -> bool {
    let cpus = cpus(comment);
    cpus.is_empty() || arch.is_none_or(|arch| cpus.contains(&debian_arch::cpu(arch)))
}
