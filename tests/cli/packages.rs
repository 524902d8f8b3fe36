//! Folders and packages as sides, and the libraries of other systems.

use crate::support::sandbox::Sandbox;
use crate::support::tools::have;

/// The folders old and new, between which libt loses a function and libu changes its soname.
fn trees() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.library("t1", "int a(){} int b(){}", "").library("t2", "int a(){}", "").library(
        "u",
        "int u(){}",
        "",
    );
    sandbox.sh("mkdir -p old/usr/lib new/usr/lib; mv t1.so old/usr/lib/libt.so.1.0; mv t2.so new/usr/lib/libt.so.1.1
        ln -s libt.so.1.0 old/usr/lib/libt.so; echo text > old/usr/lib/notes
        so old/usr/lib/libu u.c -Wl,-soname,libu.so.1; so new/usr/lib/libu u.c -Wl,-soname,libu.so.2");
    sandbox
}

#[track_caller]
fn assert_reads_as_old(sandbox: &Sandbox, script: &str) {
    let report = sandbox
        .run(&format!("rm -f packed; ({script}) >&2; symgate diff packed new --format json"))
        .exits(1);
    assert_eq!(report.rules(), ["symbol-removed", "soname-changed"], "{script}");
    sandbox
        .run("head -c $(($(wc -c < packed) * 2 / 3)) packed > cut; symgate diff cut new")
        .exits(2)
        .says("cut: the file is cut");
}

#[test]
fn archives() {
    if have(&["xz", "zstd", "bzip2", "zip"]) {
        let sandbox = trees();
        for compressor in ["cat", "gzip", "xz", "zstd", "bzip2"] {
            assert_reads_as_old(&sandbox, &format!("tar c -b1 -C old . | {compressor} > packed"));
        }
        assert_reads_as_old(&sandbox, "cd old; zip -qry ../p.zip .; mv ../p.zip ../packed");
        assert_reads_as_old(
            &sandbox,
            "tar c -C old . | zstd > pkg-t.tar.zst; zip -q0 p.zip pkg-t.tar.zst; mv p.zip packed",
        );
    }
}

#[test]
fn distribution_packages() {
    if have(&["dpkg-deb", "rpmbuild"]) {
        let sandbox = trees();
        sandbox.write(
            "control",
            "Package: t\nVersion: 1\nArchitecture: all\nMaintainer: none\nDescription: t\n",
        );
        assert_reads_as_old(
            &sandbox,
            "cp -a old deb; mkdir deb/DEBIAN; cp control deb/DEBIAN; dpkg-deb -b deb packed",
        );
        let spec = "%define __os_install_post %{nil}\nName: t\nVersion: 1\nRelease: 1\nSummary: t\nLicense: MIT\n\
            %description\nt\n%install\ncp -a %{tree}/. %{buildroot}\n%files\n/usr/lib/*\n";
        sandbox.write("t.spec", spec);
        assert_reads_as_old(
            &sandbox,
            "rpmbuild -bb -D \"_topdir $PWD/top\" -D \"tree $PWD/old\" t.spec; mv top/RPMS/*/t-1*.rpm packed",
        );
    }
}

#[test]
fn one_unreadable_file_does_not_stop_the_others() {
    let sandbox = trees();
    sandbox.sh("truncate -s 2000 new/usr/lib/libu.so");
    let report = sandbox.run("symgate diff old new").exits(2);
    report
        .says("libu.so: the file is cut")
        .says("- b")
        .says("1 unreadable file")
        .lacks("library-removed");
}

#[test]
fn init_sets_up_every_library_of_a_folder() {
    let sandbox = trees();
    sandbox
        .sh("symgate init old; cat symgate.yaml; symgate check --locked")
        .says("path: old/usr/lib/libt.so\n")
        .says("2 libraries compared");
}

#[test]
fn dylibs_and_their_slices() {
    if have(&["clang", "ld64.lld-14", "llvm-lipo-14"]) {
        let sandbox = Sandbox::empty();
        let link = |name: &str, arch: &str, source: &str, version: &str| {
            sandbox.write("t.c", source).sh(&format!(
                "clang -w --target={arch}-apple-macos11 -c t.c; ld64.lld-14 -dylib -arch {arch} -platform_version macos 11 11 \
                 -install_name @rpath/libt.1.dylib -compatibility_version {version} t.o -o {name}"
            ));
        };
        link("intel", "x86_64", "int f(){} int v = 1;", "1.2");
        link("arm", "arm64", "int f(){} int v = 1;", "1.2");
        link("less", "arm64", "int v = 1;", "1.1");
        sandbox.sh("llvm-lipo-14 -create intel arm -output old; llvm-lipo-14 -create intel less -output new");
        sandbox
            .sh("symgate dump arm")
            .says("library: \"@rpath/libt.1.dylib\"")
            .says("  f: function")
            .says("v: {kind: object}");
        assert_eq!(
            sandbox.run("symgate diff old new --format json").rules(),
            ["compatibility-lowered", "symbol-removed"]
        );
        sandbox.run("symgate diff old arm").exits(1).says("library-removed").says("no types");
        sandbox.sh("symgate init old; symgate check --locked");
    }
}

#[test]
fn dlls_with_ordinals_and_forwarders() {
    if have(&["clang", "lld-link"]) {
        let sandbox = Sandbox::empty();
        sandbox
            .write("t.c", "int f(){} int g(){}")
            .sh("clang -w --target=x86_64-windows-msvc -c t.c");
        let link = |name: &str, exports: &str| {
            sandbox.write("t.def", format!("LIBRARY t.dll\nEXPORTS\n{exports}\n"));
            sandbox
                .sh(&format!("lld-link /dll /noentry /def:t.def t.o /out:t.dll; mv t.dll {name}"));
        };
        link("old", "f @1\ng @2 NONAME\nnap = kernel32.Sleep");
        sandbox.sh("symgate dump old").says("forward: kernel32.Sleep");
        assert_eq!(sandbox.verdict("t.def old"), "unchanged");
        link("new", "f @3\ng @2 NONAME\nnap = kernel32.Sleep");
        sandbox.sh("symgate diff old new").says("ordinal-changed").says("no types");
        link("new", "f @1\ng @3 NONAME\nnap = kernel32.Sleep");
        sandbox.run("symgate diff old new").exits(1).says("- #2");
    }
}
