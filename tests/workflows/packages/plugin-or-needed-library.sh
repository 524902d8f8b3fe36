# A file that looks like a plugin is none while a library needs it, and no program links a plugin.
OUT=old/usr/lib/t/libprivate.so SONAME=libprivate.so build inner
echo 'int inner(void); int f(void) { return inner(); }' > t.c
library old/usr/lib t.c old/usr/lib/t/libprivate.so
cp -r old new
rm new/usr/lib/t/libprivate.so
exits 1 symgate diff old new
says library-removed
OUT=new/usr/lib/libt.so.1 build f
exits 0 symgate diff old new
says plugin-removed

rm -r old
cp -r new old
mkdir old/usr/lib/u new/usr/lib/u
echo 'int f, g;' | cc -xc -shared -fPIC - -o old/usr/lib/u/ogg.so
echo 'int g;' | cc -xc -shared -fPIC - -o new/usr/lib/u/ogg.so
program app old/usr/lib/libt.so.1 f
exits 0 symgate diff old new --used-by app --only-used
