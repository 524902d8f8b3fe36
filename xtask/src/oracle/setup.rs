//! The machine, language and flags that the interfaces of one batch share.

use fastrand::Rng;

use super::machines::Machine;

#[derive(Clone)]
pub struct Setup {
    pub machine: &'static Machine,
    pub is_cxx: bool,
    /// For the old library and the program, and for the new library. Each is one flag or none.
    pub old_flag: &'static str,
    pub new_flag: &'static str,
}

impl Setup {
    /// Every fourth batch is C++. Of the others, some have a flag that changes how values are
    /// passed, and some gain or lose it.
    pub fn of_batch(machine: &'static Machine, number: u64, rng: &mut Rng) -> Self {
        let flags: &[&str] = match machine.name {
            "x86_64" => &["-mavx", "-funsigned-char", "-fpcc-struct-return"],
            "i686" => &["-msse2", "-msse2", "-freg-struct-return", "-funsigned-char"],
            "ppc64le" => &["-mabi=ieeelongdouble", "-fsigned-char", "-fpcc-struct-return"],
            "s390x" => &["-march=z13", "-march=z13", "-fsigned-char"],
            _ => &["-fsigned-char", "-fpcc-struct-return"],
        };
        let flag = flags[rng.usize(..flags.len())];
        let (old_flag, new_flag) = match number % 12 {
            2 | 5 => (flag, flag),
            6 if rng.bool() => (flag, ""),
            6 => ("", flag),
            _ => ("", ""),
        };
        Self { machine, is_cxx: number % 4 == 3, old_flag, new_flag }
    }

    /// clang builds C++ for every machine without a further package.
    pub fn compiler(&self) -> &'static str {
        if self.is_cxx { "clang" } else { "gcc" }
    }

    pub fn extension(&self) -> &'static str {
        if self.is_cxx { "cpp" } else { "c" }
    }

    /// For both sides.
    pub fn flags(&self) -> &'static str {
        if self.is_cxx {
            "-O1 -w -fno-strict-aliasing -std=c++20 -fno-rtti -fno-exceptions"
        } else {
            "-O1 -w -fno-strict-aliasing -Wno-psabi"
        }
    }

    /// Debug info does not show that, unless a member moves.
    pub fn may_realign_vectors(&self) -> bool {
        [self.old_flag, self.new_flag].iter().any(|flag| matches!(*flag, "-msse2" | "-march=z13"))
    }

    pub fn is_64_bit(&self) -> bool {
        !matches!(self.machine.name, "i686" | "armhf")
    }
}
