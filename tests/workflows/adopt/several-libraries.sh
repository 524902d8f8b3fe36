# Each library gets the headers that name its exports, and those that name none.
mkdir -p include/t build
echo '#define T_SHARED 1' > include/t/common.h
for name in one two; do
    printf '#include <t/common.h>\n#include "made.h"\n#define FOR_%s 1\nint %s(void);\n' $name $name > include/t/$name.h
    SONAME=lib$name.so.1 OUT=build/lib$name.so build $name
done
echo '#define T_MADE 1' > build/made.h
exits 0 symgate init
lacks warning:
exits 0 symgate check --locked
sed -i 's/FOR_two 1/FOR_two 2/' include/t/two.h
exits 0 symgate check libone
exits 1 symgate check libtwo
sed -i 's/1/2/' include/t/common.h
exits 1 symgate check libone
says T_SHARED
