# A library with a hole is read, or else refused.
OUT=old/libt.so.1 build f g
OUT=new/libt.so.1 build f
truncate -s +1M old/libt.so.1 new/libt.so.1
for side in old new; do
    OUT=$side/liba.so.1 SONAME=liba.so.1 build a
    tar -C $side --sparse --format=gnu -cf $side.tar .
    tar -C $side --sparse --format=pax -cf $side.pax.tar .
done
exits 1 symgate diff old.tar new.tar
says '- g'
# Where the file system has no holes, it is an ordinary member.
if grep -q GNUSparseFile new.pax.tar; then
    exits 2 symgate diff old.pax.tar new.pax.tar
    says 'sparse file'
fi
