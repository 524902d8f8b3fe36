# The link by which programs load a library leads nowhere, or is gone.
OUT=old/libt.so.1.0 build f
OUT=new/libt.so.1.1 build f
ln -s libt.so.1.0 old/libt.so.1
ln -s libt.so.1.0 new/libt.so.1
program app old/libt.so.1 f
LD_LIBRARY_PATH=old ./app
LD_LIBRARY_PATH=new misbehaves ./app
tar -C new -cf new.tar .
for side in new new.tar; do
    exits 1 symgate diff old $side
    says 'libt.so.1 is a link that leads nowhere'
done
rm new/libt.so.1
exits 0 symgate diff old new
says 'warning[soname-link-missing]'
