//! The machines on which programs are built and run, with Debian's cross compilers and qemu.

/// One machine, as seen from x86-64.
#[derive(Debug, PartialEq)]
pub struct Machine {
    /// As the `targets` of a case name it.
    pub name: &'static str,
    triple: &'static str,
    /// `None` if its programs run natively.
    qemu: Option<&'static str>,
}

/// Every machine whose calling convention symgate knows.
pub static MACHINES: [Machine; 7] = [
    Machine { name: "x86_64", triple: "x86_64-linux-gnu", qemu: None },
    Machine { name: "aarch64", triple: "aarch64-linux-gnu", qemu: Some("qemu-aarch64") },
    Machine { name: "i686", triple: "i686-linux-gnu", qemu: Some("qemu-i386") },
    Machine { name: "armhf", triple: "arm-linux-gnueabihf", qemu: Some("qemu-arm") },
    Machine { name: "riscv64", triple: "riscv64-linux-gnu", qemu: Some("qemu-riscv64") },
    Machine { name: "ppc64le", triple: "powerpc64le-linux-gnu", qemu: Some("qemu-ppc64le") },
    Machine { name: "s390x", triple: "s390x-linux-gnu", qemu: Some("qemu-s390x") },
];

impl Machine {
    /// The machine of this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        MACHINES.iter().find(|machine| machine.name == name)
    }

    /// The command for `gcc` or `clang`. It compiles C++ too, and links no library for that.
    pub fn compiler(&self, compiler: &str) -> Vec<String> {
        match compiler {
            "clang" => vec!["clang".to_owned(), format!("--target={}", self.triple)],
            _ => vec![format!("{}-gcc", self.triple)],
        }
    }

    /// What has to stand before a program in its command.
    pub fn emulator(&self) -> Vec<String> {
        match self.qemu {
            Some(qemu) => vec![qemu.to_owned(), "-L".to_owned(), format!("/usr/{}", self.triple)],
            None => Vec::new(),
        }
    }

    /// The programs that have to be installed. clang links with the files that come with gcc.
    pub fn tools(&self) -> Vec<String> {
        let mut tools = self.compiler("gcc");
        tools.extend(self.qemu.map(str::to_owned));
        tools
    }
}
