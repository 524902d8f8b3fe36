# A removed name comes back while types are not read. Its other type shows once they are.
# needs: git
project f g
build f
symgate accept --reason unused
symgate release 2.0
echo 'int f(void) { return 0; } int g(double d) { return d; }' |
    cc -xc -g -fPIC -shared - -o build/libt.so -Wl,-soname,libt.so.1
symgate accept --symbols-only
symgate release 2.1 --symbols-only
exits 1 symgate check
says name-reused
symgate accept --reason 'nobody has 1.0'
exits 0 symgate check --locked
