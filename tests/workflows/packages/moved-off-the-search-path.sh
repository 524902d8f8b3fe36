# A library goes to a private folder, unless a link or ld.so.conf still leads there.
OUT=old/usr/lib/libt.so.1 build f
OUT=new/usr/lib/t/libt.so.1 build f
exits 1 symgate diff old new
says 'moved from usr/lib to usr/lib/t'
ln -s /usr/lib/t/libt.so.1 new/usr/lib/libt.so.1
exits 0 symgate diff old new
rm new/usr/lib/libt.so.1
mkdir -p new/etc/ld.so.conf.d
echo /usr/lib/t > new/etc/ld.so.conf.d/t.conf
exits 0 symgate diff old new
OUT=merged/lib/x86_64-linux-gnu/libt.so.1 build f
exits 0 symgate diff old merged
OUT=foreign/lib/aarch64-linux-gnu/libt.so.1 build f
exits 1 symgate diff merged foreign
OUT=tree/src/.libs/libt.so.1 build f
exits 0 symgate diff old tree
