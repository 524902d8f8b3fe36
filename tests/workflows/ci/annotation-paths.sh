# The library is built out of its tree, and checked from a subfolder.
# needs: git
repository
mkdir -p lib/src lib/build
cd lib || exit
echo 'int f(int a) { return a; }' > src/t.c
(cd build || exit; so t ../src/t.c)
symgate init build/t.so
commit
echo 'int f(double a) { return a; }' > src/t.c
(cd build || exit; so t ../src/t.c)
exits 1 symgate check --format github
says 'file=lib/src/t.c,'
exits 1 symgate check --format sarif
says '"uri": "lib/src/t.c"'
