# auditwheel names each library that it copies into a wheel after its contents.
# needs: zip
for pair in old:1a2b3c4d.so.1.0 new:f00dcafe.so.1.1; do
    side=${pair%:*} hash=${pair#*:}
    for name in t u; do
        OUT=$side/demo.libs/lib$name-$hash SONAME=lib$name-$hash build $name
    done
    mkdir "$side/demo"
    echo 'int t(void); int init(void) { return t(); }' > module.c
    cc -shared -fPIC module.c "$side"/demo.libs/libt-* -o "$side/demo/module.so"
    (cd "$side" && zip -qr "../$side.whl" .)
done
exits 0 symgate diff old.whl new.whl
says 'verdict: unchanged (3 libraries'
# Outside a wheel, programs know that name.
exits 1 symgate diff old/demo.libs/libt-* new/demo.libs/libt-*
says soname-changed

# Two versions of one library, whose hashes sort the other way round in NEW.
bundle() { OUT=$1/p.libs/libg-$2.so.$3 SONAME=libg-$2.so.$3 build "$4"; }
bundle first 11b2c3d4 5 five
bundle first 5fb2c3d4 3 three
bundle second 21b2c3d4 5 five
bundle second 1fb2c3d4 3 three
exits 0 symgate diff first second
