# The loader opens the file that the soname leads to, whatever else has that soname.
OUT=old/libt.so.1.0 build f g
OUT=new/libt.so.1.1 build f
ln -s libt.so.1.0 old/libt.so.1
ln -s libt.so.1.1 new/libt.so.1
program app old/libt.so.1 g
for copy in libt.so libt.so.1.0 libt.so.1.9 backup.so; do
    cp old/libt.so.1.0 new/$copy
    LD_LIBRARY_PATH=new misbehaves ./app
    exits 1 symgate diff old new
    says '- g'
    rm new/$copy
done
