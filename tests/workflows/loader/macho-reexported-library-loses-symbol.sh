# An umbrella dylib re-exports one that loses a symbol, which programs import from the umbrella.
# Without the inner dylib at hand, the report says that it could not look.
# needs: clang lld
dylib old libsub.dylib 'int g(void) { return 2; } int h(void) { return 3; }'
dylib new libsub.dylib 'int h(void) { return 3; }'
for side in old new; do
    dylib $side libt.dylib 'int f(void) { return 1; }' -reexport_library $side/libsub.dylib
done
symgate dump old/libt.dylib > old.yaml
exits 1 symgate diff old.yaml new/libt.dylib
says '- g'
rm new/libsub.dylib
exits 0 symgate diff old.yaml new/libt.dylib
says 'not seen: the exports of @rpath/libsub.dylib'
