# A library of stubs is linked without its --filter, so programs get the stubs.
two_functions
echo 'int f(void) { return 0; } int g(void) { return 0; }' > stubs.c
cc -fPIC -shared two.c -Wl,-soname,libimpl.so -o libimpl.so
library old stubs.c -Wl,--filter=libimpl.so
library new stubs.c
cc app.c old/libt.so.1 -o app
LD_LIBRARY_PATH=old:. ./app
misbehaves env LD_LIBRARY_PATH=new:. ./app
exits 0 symgate diff old/libt.so.1 new/libt.so.1
says 'warning[filter-lost]'
