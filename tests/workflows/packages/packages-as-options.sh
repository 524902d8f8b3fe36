# A package, or a folder of them, serves as headers, needed libraries, users and programs.
# needs: dpkg-deb
OUT=old/libt.so.1 build f g
OUT=libu1/usr/lib/libu.so.1 SONAME=libu.so.1 build g
echo 'int f(void) { return 0; }' > t.c
library new t.c -Wl,--no-as-needed libu1/usr/lib/libu.so.1
mkdir -p libt-dev/usr/include data/usr/share
echo 'int f(void), g(void);' > libt-dev/usr/include/t.h
program app/usr/bin/app old/libt.so.1 g
program app/usr/bin/other old/libt.so.1 f
for package in libu1 libt-dev app data; do deb pool $package; done

exits 0 symgate diff old old --headers pool/libt-dev.deb
exits 1 symgate diff old new
for place in pool pool/libu1.deb; do exits 0 symgate diff old new --lib-dir $place; done
for users in pool 'pool/app.deb pool/data.deb'; do
    # shellcheck disable=SC2086
    exits 1 symgate diff old new --only-used --used-by $users
    says 'used by pool/app.deb:usr/bin/app'
done
says 'pool/data.deb: there is no dynamically linked ELF program'
exits 2 symgate diff old new --used-by pool/data.deb

exits 0 symgate needs pool/app.deb
says 'pool/app.deb:usr/bin/other needs'
exits 0 symgate needs pool/app.deb --against new pool
OUT=less/libt.so.1 build f
exits 1 symgate needs pool/app.deb --against less
says 'breaking      pool/app.deb:usr/bin/app'
says 'compatible    pool/app.deb:usr/bin/other'
truncate -s 1000 less/libt.so.1
exits 2 symgate needs pool/app.deb --against less pool
says 'less/libt.so.1: the file is cut'
