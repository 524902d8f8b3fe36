# Runtime, development and debug packages find each other, and so do the headers of two libraries.
# needs: dpkg-deb objcopy
distribution() {
    mkdir -p libu-dev/usr/include libt-dev/usr/include libt-dev/usr/lib libt1-dbgsym/usr/lib/debug
    echo "typedef long u_count; struct u { int $3; };" > libu-dev/usr/include/u.h
    printf '#include <u.h>\n#define T_LIMIT %s\nstruct s { u_count %s; };\nint f(struct s *);\nstruct t { struct u *u; };\n' \
        "$2" "$3" > libt-dev/usr/include/t.h
    printf '#include <t.h>\nint f(struct s *p) { return 0; }\n' > t.c
    library libt1/usr/lib t.c -Ilibt-dev/usr/include -Ilibu-dev/usr/include
    objcopy --only-keep-debug libt1/usr/lib/libt.so.1 libt1-dbgsym/usr/lib/debug/t.debug
    objcopy --strip-debug --add-gnu-debuglink=libt1-dbgsym/usr/lib/debug/t.debug libt1/usr/lib/libt.so.1
    ln -s libt.so.1 libt-dev/usr/lib/libt.so
    OUT=libt1/usr/lib/t/plugin.so SONAME=plugin.so build entry
    OUT=libv1/usr/lib/libv.so.1 SONAME=libv.so.1 build v
    deb "$1" libt1 'Source: t'
    deb "$1" libt-dev 'Source: t' 'Depends: libu-dev,' ' libt1 (= 1)'
    deb "$1" libt1-dbgsym 'Source: t'
    deb "$1" libu-dev
    mkdir -p liba-dev/usr/include/u.h
    echo > liba-dev/usr/include/u.h/conflict.h
    deb "$1" liba-dev
    deb "$1" libv1
}
distribution old 8 a
distribution new 9 'b, a'
mkdir scratch
export TMPDIR="$PWD/scratch"

exits 1 symgate diff old new
says 'struct s changed layout'
says 'libt.so.1 (libt1)'
says '2 debug packages'
lacks T_LIMIT
exits 1 symgate diff old new --old-api old --new-api new
says T_LIMIT
says 'no package with its headers was found'
lacks 'does not compile'
says '(usr/include/u.h:1)'
says 'unchanged     plugin.so (plugin in libt1)'
exits 1 symgate diff old/libt1.deb new/libt1.deb --old-debug old --new-debug new --old-headers old --new-headers new
says 'struct s changed layout'
rmdir scratch
unset TMPDIR

cp new/libt1.deb new/libt1_2.deb
exits 2 symgate diff old new
says 'another version of new/libt1.deb'
rm new/libt1_2.deb
truncate -s -30 new/libt1-dbgsym.deb
exits 2 symgate diff old new
says 'libt1-dbgsym.deb: the file is cut'
truncate -s -30 new/libv1.deb
exits 2 symgate diff old new
says 'libv1.deb: the file is cut'
lacks library-removed
