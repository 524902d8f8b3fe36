# A Rust struct is made public by the name that its C header gives it, and then grows.
build() {
    echo "#[repr(C)] pub struct Stats { $1 hits: u32 }" > lib.rs
    echo '#[no_mangle] pub extern "C" fn stats(out: &mut Stats) { out.hits = 3; }' >> lib.rs
    rustc --edition=2021 -Awarnings --crate-type=cdylib --crate-name=kiln -g lib.rs -o libkiln.so
}
printf 'public: [Stats, Stat]\nlibraries: {kiln: {path: libkiln.so}}\n' > symgate.yaml
build ''
exits 0 symgate accept
says 'warning: public: Stat matches nothing'
build 'total: u64,'
exits 1 symgate check
says 'struct kiln::Stats changed layout'
