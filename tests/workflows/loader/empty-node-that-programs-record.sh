# A C library drops GLIBC_ABI_DT_RELR, which has no symbols, and which the linker makes programs
# require. That is a break.
echo 'int main(void) { return 0; }' | cc -xc - -Wl,-z,pack-relative-relocs -o app
exits 0 symgate needs app
says GLIBC_ABI_DT_RELR
symgate dump --symbols-only "$(cc -print-file-name=libc.so.6)" > old.yaml
sed '/GLIBC_ABI_DT_RELR/d' old.yaml > new.yaml
exits 1 symgate diff old.yaml new.yaml
says 'breaking[node-removed]'
