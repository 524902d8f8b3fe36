# A symbol moves to the library that DT_FILTER or DT_AUXILIARY names, where the loader finds it.
two_functions
echo 'int f(void) { return 1; }' > f.c
echo 'int g(void) { return 2; }' > g.c
library old two.c
cc app.c old/libt.so.1 -o app
for kind in filter auxiliary; do
    library $kind f.c -Wl,--$kind=libimpl.so,-rpath,\$ORIGIN
    cc -g -fPIC -shared g.c -Wl,-soname,libimpl.so -o $kind/libimpl.so
    LD_BIND_NOW=1 LD_LIBRARY_PATH=$kind ./app
    exits 0 symgate diff old/libt.so.1 $kind/libt.so.1
    says 'moved to libimpl.so'
    exits 0 symgate needs app --against $kind
done
