# A release with 8 KB of thread-local data takes up the initial-exec model, and dlopen fails. GNU ld
# does not flag that on AArch64.
# needs: aarch64-linux-gnu-gcc
two_functions
echo 'static __thread char buffer[8192]; int f(void) { return ++buffer[0]; }' > t.c
for CC in aarch64-linux-gnu-gcc cc; do
    export CC
    library old t.c
    library new t.c -ftls-model=initial-exec
    exits 0 symgate diff old/libt.so.1 new/libt.so.1
    says 'warning[static-tls]'
done
cc open.c -o open
./open old/libt.so.1
misbehaves ./open new/libt.so.1
