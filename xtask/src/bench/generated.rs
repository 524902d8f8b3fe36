//! Pairs of C libraries that grow in one respect, for measuring how time and memory follow.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::workspace::{self, c_compiler};

#[derive(Clone, Copy, Debug)]
pub enum Growth {
    /// Exported functions in one file.
    Symbols,
    /// Files that all include the same header.
    Units,
    /// Structs that all lead to one another, and that all change.
    Structs,
}

/// How much of each thing a library has.
struct Dimensions {
    structs: usize,
    units: usize,
    functions_per_unit: usize,
}

impl Growth {
    pub const ALL: [Self; 3] = [Self::Symbols, Self::Units, Self::Structs];

    /// The first of the two sizes that are measured.
    pub fn smaller_size(self) -> usize {
        match self {
            Self::Symbols => 5_000,
            Self::Units => 40,
            Self::Structs => 1_000,
        }
    }

    /// Such as "40 units".
    pub fn label(self, size: usize) -> String {
        format!("{size} {self:?}").to_lowercase()
    }

    /// Builds `old.lib` and `new.lib` in a new folder under `parent`, and returns that folder.
    pub fn build(self, size: usize, parent: &Path) -> Result<PathBuf> {
        let dimensions = match self {
            Self::Symbols => Dimensions { structs: 10, units: 1, functions_per_unit: size },
            Self::Units => Dimensions { structs: 300, units: size, functions_per_unit: 5 },
            Self::Structs => Dimensions { structs: size, units: 1, functions_per_unit: size / 10 },
        };
        let folder = parent.join(format!("{self:?}{size}"));
        dimensions.build(&folder, "old", "int")?;
        dimensions.build(&folder, "new", "long")?;
        Ok(folder)
    }
}

impl Dimensions {
    fn build(&self, folder: &Path, side: &str, value_type: &str) -> Result<()> {
        let sources = folder.join(side);
        fs::create_dir_all(&sources)?;
        fs::write(sources.join("shared.h"), self.header(value_type))?;

        let mut command = c_compiler();
        command.current_dir(&sources);
        command.args(["-g", "-fPIC", "-shared", "-o"]).arg(format!("../{side}.lib"));
        for unit in 0..self.units {
            let file = format!("{unit}.c");
            fs::write(sources.join(&file), self.source(unit))?;
            command.arg(file);
        }
        workspace::run(&mut command)
    }

    fn header(&self, value_type: &str) -> String {
        let mut text = String::new();
        for index in 0..self.structs {
            let next = (index + 1) % self.structs;
            let far = (index * 7 + 3) % self.structs;
            let members = format!("struct s{next} *next; struct s{far} *far; {value_type} value;");
            text += &format!("struct s{index} {{ {members} }};\n");
        }
        text
    }

    fn source(&self, unit: usize) -> String {
        let mut text = "#include \"shared.h\"\n".to_owned();
        for index in 0..self.functions_per_unit {
            let used = (unit + index) % self.structs;
            text += &format!("int f{unit}_{index}(struct s{used} *p) {{ return p->value; }}\n");
        }
        text
    }
}
