# A debug package names no source, and a development package leaves its headers to another.
# needs: dpkg-deb objcopy readelf
for side in old new; do
    mkdir -p common/usr/include libt-dev/usr/lib
    printf '#define T_MODE 1\nstruct s { int a; };\nint f(struct s *);\n' > common/usr/include/t.h
    if [ $side = new ]; then sed -i 's/ 1$/ 2/; s/int a/long b; &/' common/usr/include/t.h; fi
    printf '#include "t.h"\nint f(struct s *p) { return p->a; }\n' > t.c
    library libt1/usr/lib t.c -Icommon/usr/include -Wl,--build-id
    id=$(readelf -n libt1/usr/lib/libt.so.1 | sed -n 's|.*Build ID: \(..\)|\1/|p')
    mkdir -p "libt1-dbgsym/usr/lib/debug/.build-id/${id%/*}"
    objcopy --only-keep-debug libt1/usr/lib/libt.so.1 "libt1-dbgsym/usr/lib/debug/.build-id/$id.debug"
    objcopy --strip-debug libt1/usr/lib/libt.so.1
    ln -s libt.so.1 libt-dev/usr/lib/libt.so
    deb $side libt1
    deb $side libt1-dbgsym
    deb $side libt-dev 'Source: t' 'Depends: libt1, common'
    deb $side common 'Source: t'
done
exits 1 symgate diff old new
says type-layout-changed
exits 1 symgate diff old new --old-api old --new-api new
says T_MODE
