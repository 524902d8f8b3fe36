//! Pairs of C libraries that grow in one respect, for measuring how time and memory follow.

use std::fs;
use std::path::Path;

use anyhow::Result;

#[derive(Clone, Copy, Debug)]
pub enum Growth {
    /// Exported functions in one file.
    Symbols,
    /// Files that all include the same header.
    Units,
    /// Structs that all lead to one another, and that all change.
    Structs,
}

impl Growth {
    /// Each kind with its smaller size.
    pub const ALL: [(Self, usize); 3] =
        [(Self::Symbols, 5_000), (Self::Units, 40), (Self::Structs, 1_000)];

    /// Builds `old.lib` and `new.lib` in the folder.
    pub fn build(self, size: usize, folder: &Path) -> Result<()> {
        let (structs, units, functions) = match self {
            Self::Symbols => (10, 1, size),
            Self::Units => (300, size, 5),
            Self::Structs => (size, 1, size / 10),
        };
        for (side, last_member) in [("old", "int"), ("new", "long")] {
            let sources = folder.join(side);
            fs::create_dir_all(&sources)?;
            let definition = |n: usize| {
                let (next, far) = ((n + 1) % structs, (n * 7 + 3) % structs);
                format!(
                    "struct s{n} {{ struct s{next} *next; struct s{far} *far; {last_member} value; }};\n"
                )
            };
            fs::write(sources.join("shared.h"), (0..structs).map(definition).collect::<String>())?;
            let mut command = crate::c_compiler();
            command
                .current_dir(&sources)
                .args(["-g", "-fPIC", "-shared", "-o"])
                .arg(format!("../{side}.lib"));
            for unit in 0..units {
                let function = |n: usize| {
                    format!(
                        "int f{unit}_{n}(struct s{} *p) {{ return p->value; }}\n",
                        (unit + n) % structs
                    )
                };
                let text: String = (0..functions).map(function).collect();
                fs::write(
                    sources.join(format!("{unit}.c")),
                    format!("#include \"shared.h\"\n{text}"),
                )?;
                command.arg(format!("{unit}.c"));
            }
            crate::run(&mut command)?;
        }
        Ok(())
    }
}
