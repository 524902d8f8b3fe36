//! Folders and packages as sides, and the libraries of other systems.

use crate::support::sandbox::Sandbox;
use crate::support::tools::have;

const DEBIAN_CONTROL: &str = "\
Package: t
Version: 1
Architecture: all
Maintainer: none
Description: t
";

const RPM_SPEC: &str = "\
%define __os_install_post %{nil}
Name: t
Version: 1
Release: 1
Summary: t
License: MIT
%description
t
%install
cp -a %{tree}/. %{buildroot}
%files
/usr/lib/*
";

/// The folders old and new, between which libt loses a function and libu changes its soname.
fn trees() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.library("t1", "int a(){} int b(){}", "").library("t2", "int a(){}", "");
    sandbox.write("u.c", "int u(){}");
    sandbox.sh("mkdir -p old/usr/lib new/usr/lib
        mv t1.so old/usr/lib/libt.so.1.0
        mv t2.so new/usr/lib/libt.so.1.1
        ln -s libt.so.1.0 old/usr/lib/libt.so
        echo text > old/usr/lib/notes
        so old/usr/lib/libu u.c -Wl,-soname,libu.so.1
        so new/usr/lib/libu u.c -Wl,-soname,libu.so.2");
    sandbox
}

/// The script packs the folder old into the file `packed`, which is then read whole and cut off.
#[track_caller]
fn assert_reads_as_old(sandbox: &Sandbox, script: &str) {
    sandbox.sh(&format!("rm -f packed; {script}"));
    let report = sandbox.run("symgate diff packed new --format json").exits(1);
    assert_eq!(report.rules(), ["symbol-removed", "soname-changed"], "{script}");

    let packed = std::fs::read(sandbox.path("packed")).unwrap();
    sandbox.write("cut", &packed[..packed.len() * 2 / 3]);
    sandbox.run("symgate diff cut new").exits(2).says("cut: the file is cut");
}

#[test]
fn archives() {
    if !have(&["xz", "zstd", "bzip2", "zip"]) {
        return;
    }
    let sandbox = trees();
    for compressor in ["cat", "gzip", "xz", "zstd", "bzip2"] {
        assert_reads_as_old(&sandbox, &format!("tar c -b1 -C old . | {compressor} > packed"));
    }
    assert_reads_as_old(&sandbox, "touch PKGBUILD; tar c -b1 PKGBUILD -C old . > packed");
    assert_reads_as_old(&sandbox, "cd old; zip -qry ../p.zip .; mv ../p.zip ../packed");
    let conda_package = "tar c -C old . | zstd > pkg-t.tar.zst
        zip -q0 p.zip pkg-t.tar.zst
        mv p.zip packed";
    assert_reads_as_old(&sandbox, conda_package);
}

#[test]
fn distribution_packages() {
    if !have(&["dpkg-deb", "rpmbuild"]) {
        return;
    }
    let sandbox = trees();
    sandbox.sh("cp -a old deb");
    sandbox.write("deb/DEBIAN/control", DEBIAN_CONTROL);
    assert_reads_as_old(&sandbox, "dpkg-deb -b deb packed");

    sandbox.write("t.spec", RPM_SPEC);
    sandbox.sh(r#"rpmbuild -bb -D "_topdir $PWD/top" -D "tree $PWD/old" t.spec"#);
    assert_reads_as_old(&sandbox, "mv top/RPMS/*/t-1*.rpm packed");
}

#[test]
fn one_unreadable_file_does_not_stop_the_others() {
    let sandbox = trees();
    sandbox.sh("truncate -s 2000 new/usr/lib/libu.so");
    sandbox
        .run("symgate diff old new")
        .exits(2)
        .says("libu.so: the file is cut")
        .says("- b")
        .says("1 unreadable file")
        .lacks("library-removed");
}

#[test]
fn init_sets_up_every_library_of_a_folder() {
    let sandbox = trees();
    sandbox.sh("symgate init old; cat symgate.yaml").says("path: old/usr/lib/libt.so\n");
    sandbox.sh("symgate check --locked").says("2 libraries compared");
}

fn build_dylib(sandbox: &Sandbox, name: &str, arch: &str, source: &str, compatibility: &str) {
    sandbox.write("t.c", source);
    sandbox.sh(&format!("clang -w --target={arch}-apple-macos11 -c t.c"));
    sandbox.sh(&format!(
        "ld64.lld-14 -dylib -arch {arch} -platform_version macos 11 11 \
         -install_name @rpath/libt.1.dylib -compatibility_version {compatibility} t.o -o {name}"
    ));
}

#[test]
fn dylibs_and_their_slices() {
    if !have(&["clang", "ld64.lld-14", "llvm-lipo-14"]) {
        return;
    }
    let sandbox = Sandbox::empty();
    build_dylib(&sandbox, "intel", "x86_64", "int f(){} int v = 1;", "1.2");
    build_dylib(&sandbox, "arm", "arm64", "int f(){} int v = 1;", "1.2");
    build_dylib(&sandbox, "less", "arm64", "int v = 1;", "1.1");
    sandbox.sh("llvm-lipo-14 -create intel arm -output old");
    sandbox.sh("llvm-lipo-14 -create intel less -output new");

    sandbox
        .sh("symgate dump arm")
        .says("library: \"@rpath/libt.1.dylib\"")
        .says("  f: function")
        .says("v: {kind: object}");
    let rules = sandbox.run("symgate diff old new --format json").rules();
    assert_eq!(rules, ["compatibility-lowered", "symbol-removed"]);
    sandbox.run("symgate diff old arm").exits(1).says("library-removed").says("no types");
    sandbox.sh("symgate init old; symgate check --locked");
}

/// Links t.o by way of t.def.
fn link_dll(sandbox: &Sandbox, name: &str, exports: &str) {
    sandbox.write("t.def", format!("LIBRARY t.dll\nEXPORTS\n{exports}\n"));
    sandbox.sh(&format!("lld-link /dll /noentry /def:t.def t.o /out:t.dll; mv t.dll {name}"));
}

#[test]
fn dlls_with_ordinals_and_forwarders() {
    if !have(&["clang", "lld-link"]) {
        return;
    }
    let sandbox = Sandbox::empty();
    sandbox.write("t.c", "int f(){} int g(){}");
    sandbox.sh("clang -w --target=x86_64-windows-msvc -c t.c");

    link_dll(&sandbox, "old", "f @1\ng @2 NONAME\nnap = kernel32.Sleep");
    sandbox.sh("symgate dump old").says("forward: kernel32.Sleep");
    assert_eq!(sandbox.verdict("t.def old"), "unchanged");

    link_dll(&sandbox, "new", "f @3\ng @2 NONAME\nnap = kernel32.Sleep");
    sandbox.sh("symgate diff old new").says("ordinal-changed").says("no types");

    link_dll(&sandbox, "new", "f @1\ng @3 NONAME\nnap = kernel32.Sleep");
    sandbox.run("symgate diff old new").exits(1).says("- #2");
}
