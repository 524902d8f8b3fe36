# musl binds every program to the default version. So a kept old version does not help, and a
# renamed node does no harm.
# needs: musl-gcc
musl_program
cat > kept.c <<'END'
int f1(void) { return 1; }
int f2(int unused) { return 100; }
int g(void) { return 2; }
__asm__(".symver f1, f@V1; .symver f2, f@@V2");
END
echo 'V1 { global: f; g; local: *; }; V2 { global: f; } V1;' > kept.map
library kept kept.c hello.c -Wl,--version-script=kept.map
misbehaves env LD_LIBRARY_PATH=kept ./app
exits 1 symgate diff old/libt.so.1 kept/libt.so.1
says 'breaking[signature-changed]'

sed s/V1/OTHER/ old.map > renamed.map
library renamed two.c hello.c -Wl,--version-script=renamed.map
LD_LIBRARY_PATH=renamed ./app
exits 0 symgate diff old/libt.so.1 renamed/libt.so.1
exits 0 symgate needs app --against renamed
