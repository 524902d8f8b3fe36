# The C interface is behind a feature, and a build script writes its header.
# needs: cargo
unset CARGO_TARGET_DIR
mkdir src
printf '[package]\nname = "t"\nversion = "1.0.0"\nedition = "2021"\n[workspace]\n' > Cargo.toml
printf '[lib]\ncrate-type = ["cdylib"]\n[features]\nc-api = []\n' >> Cargo.toml
echo '#[cfg(feature = "c-api")] #[no_mangle] pub extern "C" fn t_open() {}' > src/lib.rs
cat > build.rs << 'END'
fn main() {
    std::fs::create_dir_all("include").unwrap();
    std::fs::write("include/t.h", "#define T_MODE 4\nvoid t_open(void);\n").unwrap();
}
END
exits 0 symgate init
says '1 declared export and 1 constant'
rm -r include target
exits 0 symgate check --locked

sed -i s/c-api/other/ Cargo.toml src/lib.rs
exits 0 symgate init --force
says 'it exports nothing'
