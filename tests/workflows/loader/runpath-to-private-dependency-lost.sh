# A release loses the RUNPATH by which it found its bundled dependency, and no longer loads. If the
# dependency is elsewhere now, that is only a warning.
two_functions
echo 'int helper(void); int f(void) { return helper(); } int g(void) { return 2; }' > t.c
for side in old new; do
    mkdir -p $side/private
    echo 'int helper(void) { return 1; }' | cc -shared -fPIC -xc - -Wl,-soname,libhelp.so -o $side/private/libhelp.so
done
library old t.c old/private/libhelp.so -Wl,-rpath,\$ORIGIN/private
library new t.c new/private/libhelp.so
cc app.c old/libt.so.1 -o app
LD_LIBRARY_PATH=old ./app
misbehaves env LD_LIBRARY_PATH=new ./app
symgate dump old/libt.so.1 > old.yaml
exits 1 symgate diff old.yaml new/libt.so.1
says 'which has libhelp.so'

mv new/private/libhelp.so new
LD_LIBRARY_PATH=new ./app
exits 0 symgate diff old.yaml new/libt.so.1
says 'warning[search-path-lost]'
