# What does not fit in memory goes to the temporary folder, and nothing is left there.
OUT=old/libt.so.1 build f g
OUT=new/libt.so.1 build f
truncate -s +40M old/libt.so.1 new/libt.so.1
for side in old new; do tar -C $side -cf $side.tar .; done
mkdir scratch
exits 1 env TMPDIR="$PWD/scratch" symgate diff old.tar new.tar
says '- g'
rmdir scratch
exits 2 env TMPDIR="$PWD/scratch" symgate diff old.tar new.tar
says 'set TMPDIR'
