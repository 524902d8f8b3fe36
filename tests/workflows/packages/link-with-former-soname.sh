# Programs need libt.so.1, which is a link to libt.so.2 already in OLD.
OUT=first/libt.so.1 build f
program app first/libt.so.1 f
for side in old lacking unlinked; do
    OUT=$side/usr/lib/libt.so.2.0.1 SONAME=libt.so.2 build f g
    ln -s libt.so.2.0.1 $side/usr/lib/libt.so.2
done
OUT=lacking/usr/lib/libt.so.2.0.1 SONAME=libt.so.2 build g
for side in old lacking; do ln -s libt.so.2 $side/usr/lib/libt.so.1; done
ln -s libt.so.2.0.1 old/usr/lib/libt.so.2.0
LD_LIBRARY_PATH=old/usr/lib ./app

LD_LIBRARY_PATH=lacking/usr/lib misbehaves ./app
exits 1 symgate diff old lacking --used-by app --only-used
says '- f'
lacks library-out-of-reach
LD_LIBRARY_PATH=unlinked/usr/lib misbehaves ./app
exits 1 symgate diff old unlinked
says 'libt.so.1 is no longer the name'

# A file or a baseline shows no links, and a link with the whole version is no soname.
exits 0 symgate diff old old/usr/lib/libt.so.2
ln -s libt.so.2 old/usr/lib/libt_r.so.2
cp -a old patched
ln -s libt.so.2 old/usr/lib/libt_r.so.2.0.1
exits 0 symgate diff old patched
