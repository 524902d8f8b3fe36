# Headers behind a link to a folder are public, and each counts once.
mkdir -p include src
echo 'int f(void);' > include/a.h
printf '#include <tide/c.h>\nstruct box { int x; };\nint g(struct box *);\n' > src/b.h
echo '#define MODE 1' > src/c.h
ln -s "$PWD/src" include/tide
ln -s tide include/wave
ln -s . include/self
ln -s .. include/up
ln -s ../include src/back
printf '#include "a.h"\n#include "tide/b.h"\nint f(void) {}\nint g(struct box *b) {}\n' > t.c
so old t.c -Iinclude
OUT=less.so build f
exits 1 symgate diff old.so less.so --api include
says symbol-removed
exits 0 symgate dump old.so --api include
says MODE
exits 1 symgate diff old.so less.so --api include --api src
sed -i 's/int x/long y, x/' src/b.h
so new t.c -Iinclude
exits 1 symgate diff old.so new.so --headers include

# In an unpacked package, a link means a folder of the package, and never one of this machine.
mkdir -p root/usr/include root/usr/lib/t
echo 'int f(void);' > root/usr/include/a.h
echo '#define INSIDE 1' > root/usr/lib/t/b.h
ln -s /usr/lib/t root/usr/include/t
ln -s /usr/include root/usr/include/system
exits 0 symgate dump less.so --api root/usr/include
says INSIDE
lacks EXIT_FAILURE
ln -s "$PWD/src" root/usr/include/out
exits 2 symgate dump less.so --api root/usr/include
says 'leads out'
tar -cf dev.tar -C root .
exits 0 symgate dump less.so --api dev.tar
lacks MODE
