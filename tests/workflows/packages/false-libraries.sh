# Whatever is named like a library or a baseline, and cannot be read, is an error.
# needs: clang lld-link
OUT=old/liba.so.1 SONAME=liba.so.1 build a
cp -r old new
refused() {
    exits 2 symgate diff old new
    says "$2"
    tar -C new -cf new.tar .
    exits 2 symgate diff old new.tar
    says "$2"
    rm "new/$1"
}
pointer='version https://git-lfs.github.com/spec/v1'
echo "$pointer" > new/libk.so
refused libk.so 'Git LFS pointer'
echo "$pointer" > new/libk.so.1.0k
refused libk.so.1.0k 'Git LFS pointer'
echo "$pointer" > new/k.yaml
refused k.yaml 'Git LFS pointer'
: > new/libk.dylib
refused libk.dylib 'it is empty'
two_functions
dll whole f
head -c 200 whole/t.dll > new/t.dll
refused t.dll 't.dll: the file is cut'
echo "$pointer" > new/k.deb
exits 2 symgate diff old new
says 'named like a package'
