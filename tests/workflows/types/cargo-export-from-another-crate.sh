# A cdylib re-exports the functions of a crate whose own settings ask for no types.
mkdir -p capi/src logic/src
package() { printf '[package]\nname = "%s"\nversion = "0.1.0"\nedition = "2021"\n' "$1"; }
printf '[workspace]\nmembers = ["capi", "logic"]\nresolver = "2"\n' > Cargo.toml
printf '[profile.dev]\ndebug = "line-tables-only"\n[profile.dev.package.logic]\ndebug = 0\n' >> Cargo.toml
package logic > logic/Cargo.toml
package capi > capi/Cargo.toml
printf '[lib]\ncrate-type = ["cdylib"]\n[dependencies]\nlogic = { path = "../logic" }\n' >> capi/Cargo.toml
echo 'pub use logic::*;' > capi/src/lib.rs
echo '#[no_mangle] pub extern "C" fn scale(a: i32) -> i32 { a }' > logic/src/lib.rs
echo 'libraries: {capi: {cargo: capi}}' > symgate.yaml
symgate accept
sed -i s/i32/f64/g logic/src/lib.rs
exits 1 symgate check
says 'scale changed signature'
