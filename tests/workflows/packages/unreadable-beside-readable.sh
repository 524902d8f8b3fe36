# Whatever cannot be read is an error, and hides no other library.
# needs: dpkg-deb objcopy
OUT=libt1/usr/lib/libt.so.1 build f g
objcopy --strip-debug libt1/usr/lib/libt.so.1
cp -r libt1 tree
deb old libt1
OUT=libt1/usr/lib/libt.so.1 build f
objcopy --strip-debug libt1/usr/lib/libt.so.1
deb new libt1
: > new/empty.deb
ln -s nowhere new/link.deb
exits 2 symgate diff old new
says '- g'
says 'link.deb: it is a link that leads nowhere'
test "$(grep -c empty.deb report)" = 1

for make in 'mkfifo libu.so.1' 'touch u.pyd' 'objcopy --only-keep-debug libt.so.1 libu.so.1'; do
    cp -r tree odd
    (cd odd/usr/lib && $make)
    deb . odd
    exits 2 symgate diff tree odd.deb
done

tar -C tree -cf whole.tar usr/lib/libt.so.1
size=$(wc -c < tree/usr/lib/libt.so.1)
head -c $((512 + (size + 511) / 512 * 512)) whole.tar > cut.tar
exits 0 symgate diff whole.tar tree
exits 2 symgate diff cut.tar tree

program users/app tree/usr/lib/libt.so.1 f
mkdir more
ln -s "$PWD/more" users/more
exits 0 symgate diff tree tree --used-by users
says users/more
: > users/libuser.so.1
exits 2 symgate diff tree tree --used-by users
says libuser.so.1
