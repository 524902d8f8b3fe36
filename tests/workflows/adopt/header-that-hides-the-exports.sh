# A public header that switches the others to inline functions is left out.
mkdir include
printf '#ifdef T_INLINE\n#define f inline_f\nstatic int f(int a) { return a; }\n#else\nint f(int);\n#endif\n' > include/t.h
printf '#define T_INLINE\n#include "t.h"\n' > include/all_inline.h
sed -i 's/^#define f inline_f/#define PASTE(a) inline_##a\n#define f PASTE(f)/' include/t.h
echo 'int f(int a) { return a; }' | cc -xc -fPIC -shared - -o libt.so
exits 0 symgate init
says 'headers: include/t.h, guessed since they name exports, and the first choice declared none'
says '1 declared export'
sed -i 's/^int f(int)/int f(double)/' include/t.h
exits 1 symgate check
says signature-changed
