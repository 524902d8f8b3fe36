# Packages and linked folders are looked into, and the other files are counted.
OUT=old/liba.so.1 SONAME=liba.so.1 build a
cp -r old new
OUT=a/libt.so.1 build f g
OUT=b/libt.so.1 build f
tar -C a -czf old/more.tar.gz .
tar -C b -czf new/more.tar.gz .
exits 1 symgate diff old new
says 'old/more.tar.gz:libt.so.1'
rm old/more.tar.gz new/more.tar.gz
ln -s ../a old/lib64
ln -s ../b new/lib64
exits 1 symgate diff old new
says '- g'

rm old/lib64 new/lib64
ln -s "$PWD/b" new/elsewhere
ln -s .. new/up
program new/app new/liba.so.1 a
echo 'INPUT(liba.so.1)' > new/liba.so
mkdir -p new/share/doc
echo text > new/share/doc/about-liba.so.1
exits 0 symgate diff old new
says 'passed over: 2 links out of the folder (new/elsewhere, new/up), 1 program, 1 linker script, 1 other file'
exits 0 symgate diff old new --all
says 'passed over: new/share/doc/about-liba.so.1 (other file)'
exits 0 symgate diff old new --format json
says '"file": "new/app"'
exits 0 symgate dump new
says '1 program'
