//! Keeps the library's ABI as a snapshot. A change to the ABI fails this test, and
//! `cargo insta review` shows the diff and takes it in.

#[test]
#[cfg_attr(
    not(all(target_os = "linux", target_arch = "x86_64")),
    ignore = "the snapshot is of x86-64 Linux"
)]
fn abi() -> Result<(), symgate::Error> {
    let library = symgate::build_cdylib(env!("CARGO_MANIFEST_DIR"), env!("CARGO_PKG_NAME"))?;
    let baseline = symgate::load(library)?.baseline()?;
    insta::assert_snapshot!(without_requirements(&baseline));
    Ok(())
}

/// Which versions of libc the library needs depends on the machine that built it.
fn without_requirements(baseline: &str) -> String {
    let (before, rest) = baseline.split_once("\nrequires:").expect("a cdylib needs libc");
    let (_, symbols_and_types) = rest.split_once("\nsymbols:").expect("it has exports");
    format!("{before}\nsymbols:{symbols_and_types}")
}
