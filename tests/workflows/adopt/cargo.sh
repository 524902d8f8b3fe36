# `init` without arguments builds the cdylibs of a Cargo workspace.
# needs: cargo
unset CARGO_TARGET_DIR
mkdir -p src include
printf '[package]\nname = "t-ffi"\nversion = "1.0.0"\nedition = "2021"\n[workspace]\n' > Cargo.toml
printf '#[no_mangle] pub extern "C" fn t_%s() {}\n' open close > src/lib.rs
printf '#define T_MODE 4\nvoid t_open(void);\nvoid t_close(void);\n' > include/t.h
exits 2 symgate init
says 'crate-type = ["cdylib"]'
printf '[lib]\ncrate-type = ["cdylib"]\n' >> Cargo.toml
exits 0 symgate init
grep -x '    cargo: t-ffi' symgate.yaml
exits 0 symgate check --locked
sed -i 's/T_MODE 4/T_MODE 5/' include/t.h
sed -i /t_close/d src/lib.rs
exits 1 symgate check
says constant-changed
says '- t_close'
