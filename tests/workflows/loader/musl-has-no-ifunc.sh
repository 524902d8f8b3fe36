# A function of a library for musl becomes indirect, which that loader does not bind to.
# needs: musl-gcc
musl_program
cat > new.c <<'END'
static int one(void) { return 1; }
static int (*choose(void))(void) { return one; }
int f(void) __attribute__((ifunc("choose")));
int g(void) { return 2; }
END
library new new.c hello.c -Wl,--version-script=old.map
misbehaves env LD_LIBRARY_PATH=new ./app
exits 1 symgate diff old/libt.so.1 new/libt.so.1
says 'breaking[ifunc-unsupported]'
says "judged by the rules of musl's loader"
exits 1 symgate needs app --against new
