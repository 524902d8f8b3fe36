# The C interface is behind a feature, and differs in the release profile. The build for the gate
# must not take the place of the one that gets shipped.
mkdir src
cat > Cargo.toml << 'END'
[package]
name = "kiln"
version = "0.1.0"
edition = "2021"
[lib]
crate-type = ["cdylib"]
[features]
default = ["extra"]
extra = []
capi = []
END
cat > src/lib.rs << 'END'
#[cfg(feature = "capi")] #[no_mangle] pub extern "C" fn fire(degrees: u32) {}
#[cfg(feature = "extra")] #[no_mangle] pub extern "C" fn glaze() {}
#[cfg(debug_assertions)] #[no_mangle] pub extern "C" fn probe() {}
END
echo 'libraries: {kiln: {cargo: kiln, features: [capi], default-features: false, profile: release}}' > symgate.yaml
symgate accept
exits 0 cat baselines/kiln.yaml
says 'fire: "fn(degrees: u32)"'
lacks glaze
lacks probe
test ! -e target/release
