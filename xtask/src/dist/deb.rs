//! The Debian package, which has the archive's files where Debian looks for them.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::workspace::{self, output_of};

/// Each file of the archive, and its place below `/usr`.
const PLACES: [(&str, &str); 6] = [
    ("symgate", "bin/symgate"),
    ("README.md", "share/doc/symgate/README.md"),
    ("LICENSE-MIT", "share/doc/symgate/copyright"),
    ("completions/symgate.bash", "share/bash-completion/completions/symgate"),
    ("completions/_symgate", "share/zsh/vendor-completions/_symgate"),
    ("completions/symgate.fish", "share/fish/vendor_completions.d/symgate.fish"),
];

/// `staged` is the archive's folder.
pub fn build(staged: &Path, version: &str, is_static: bool, output: &Path) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    // The temporary folder is private, which the package would make of `/`.
    let tree = scratch.path().join("tree");
    for (file, place) in PLACES {
        copy(&staged.join(file), &tree.join("usr").join(place))?;
    }
    let manual = tree.join("usr/share/man/man1");
    for page in staged.join("man").read_dir()? {
        let page = page?;
        copy(&page.path(), &manual.join(page.file_name()))?;
    }
    workspace::run(Command::new("gzip").args(["-9", "--no-name", "--recursive"]).arg(manual))?;

    let architecture = output_of(Command::new("dpkg").arg("--print-architecture"))?;
    let kibibytes = fs::metadata(staged.join("symgate"))?.len() / 1024;
    let control = format!(
        "Package: symgate
Version: {}
Architecture: {}
Maintainer: The symgate project
Installed-Size: {kibibytes}
{}Recommends: gcc | clang, git
Section: devel
Priority: optional
Description: ABI gate for shared libraries
 It keeps a library's versioned symbols, types and constants in a YAML
 baseline, and fails when a change would break programs that are already built.
",
        // To dpkg, it is `~` that puts a pre-release before its release.
        version.replace('-', "~"),
        architecture.trim(),
        if is_static { "" } else { "Depends: libc6, libgcc-s1\n" },
    );
    fs::create_dir(tree.join("DEBIAN"))?;
    fs::write(tree.join("DEBIAN/control"), control)?;
    let mut dpkg_deb = Command::new("dpkg-deb");
    // Every dpkg reads gzip.
    output_of(dpkg_deb.args(["--root-owner-group", "-Zgzip", "--build"]).arg(tree).arg(output))?;
    Ok(())
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to.with_file_name(""))?;
    fs::copy(from, to)?;
    Ok(())
}
