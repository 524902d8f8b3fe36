# A link or a file of ld.so.conf.d in one package leads to the library of another.
# needs: dpkg-deb
OUT=libt1/usr/lib/libt.so.1 build f
deb old libt1
# with_link FOLDER TARGET: the package of the old name keeps only a link.
with_link() {
    mkdir -p libt1/usr/lib
    ln -s "$2" libt1/usr/lib/libt.so.1
    deb "$1" libt1
}

OUT=libt2/usr/lib/libt.so.2 SONAME=libt.so.2 build f
deb compatible libt2
with_link compatible libt.so.2
exits 0 symgate diff old compatible
says soname-kept-as-link

OUT=core/usr/lib/libt.so.1.1 build f
deb dangling core
with_link dangling libt.so.1.0
exits 1 symgate diff old dangling
says library-out-of-reach

OUT=core/usr/lib/t/libt.so.1 build f
deb aside core
cp -r aside linked
with_link linked t/libt.so.1
exits 0 symgate diff old linked
for name in t.conf t.off; do
    cp -r aside $name
    mkdir -p settings/etc/ld.so.conf.d
    echo /usr/lib/t > settings/etc/ld.so.conf.d/$name
    deb $name settings
done
exits 0 symgate diff old t.conf
exits 1 symgate diff old t.off
exits 1 symgate diff t.conf aside
says 'where the loader no longer looks'

OUT=first/libt.so.1 build f
program app first/libt.so.1 f
for found in old linked t.conf; do exits 0 symgate needs app --against $found; done
for lost in aside dangling; do exits 3 symgate needs app --against $lost; done
echo 'int f(void); int main(void) { return f(); }' |
    cc -xc - -xnone first/libt.so.1 -Wl,-rpath,/usr/lib/t -o app
exits 0 symgate needs app --against aside
OUT=first/libt.so.1 build f g
program app first/libt.so.1 g
exits 1 symgate needs app --against aside
