# Tags apply in their order, expressions are Perl's, and a wildcard may name the C library.
# needs: c++
echo 'namespace n { int f(int) { return 1; } } extern "C" int plain_1f() { return 2; }' > t.cc
CC=c++ library new t.cc
template() { printf 'libt.so.1 libt1 #MINVER#\n %s 1.0\n' "$1" > t.symbols; }
for row in '(regex)"^_Z(?!TS)"' '(regex|c++)"^_ZN1n"' '(regex|c++)"1n1f"' '(c++|regex)"^n::f"' \
    '(arch=musl-linux-any)gone@Base'; do
    template "$row"
    exits 0 symgate diff --arch amd64 t.symbols new/libt.so.1
done
for row in '(regex)"^_Z(?!N)"' '(regex|c++)"plain_1f"' '(arch=!musl-linux-any)gone@Base'; do
    template "$row"
    exits 1 symgate diff --arch amd64 t.symbols new/libt.so.1
done
