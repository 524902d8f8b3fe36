# conda replaces the placeholder in an install name when it installs the package.
# needs: clang lld
for side in 1 2; do
    prefix=/bld/t_170000000$side/_h_env_placehold_placehold_place
    dylib $side/lib libt.1.dylib 'int f(void) { return 0; }' -install_name $prefix/lib/libt.1.dylib
    tar -C $side -cf $side.tar lib
done
exits 0 symgate diff 1.tar 2.tar
says 'verdict: unchanged'
dylib 3/lib libt.2.dylib 'int f(void) { return 0; }' -install_name "$prefix/lib/libt.2.dylib"
exits 1 symgate diff 1.tar 3
says soname-changed
