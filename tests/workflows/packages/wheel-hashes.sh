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
