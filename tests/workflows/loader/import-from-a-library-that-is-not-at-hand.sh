# Without the library that an import should come from, the report says so and passes. With it, the
# import is looked up. The baseline is the same either way.
mkdir deps emptied
echo 'int helper(void) { return 1; }' | cc -shared -fPIC -xc - -Wl,-soname,libhelp.so -o deps/libhelp.so
echo 'int other;' | cc -shared -fPIC -xc - -Wl,-soname,libhelp.so -o emptied/libhelp.so
echo 'int helper(void); int f(void) { return helper(); }' > f.c
library built f.c deps/libhelp.so
symgate dump built/libt.so.1 > without.yaml
symgate dump built/libt.so.1 --lib-dir deps | cmp - without.yaml
exits 0 symgate diff without.yaml built/libt.so.1
says 'not seen: whether anything defines 1 import of NEW: helper'
exits 0 symgate diff without.yaml built/libt.so.1 --lib-dir deps
lacks 'not seen'
exits 1 symgate diff without.yaml built/libt.so.1 --lib-dir emptied
