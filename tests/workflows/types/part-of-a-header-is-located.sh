# A header that only comes in by an `#include` is named from where the user named its neighbour.
mkdir lib
echo '#include "part.h"' > lib/t.h
printf '#define T_MODE 1\nint f(void);\n' > lib/part.h
build f
symgate init build/libt.so --api lib/t.h
sed -i 's/MODE 1/MODE 2/' lib/part.h
exits 1 symgate check
says '(lib/part.h:1)'
