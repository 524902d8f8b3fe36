# A dylib's minimum macOS goes from 11 to 14, which warns. The way back does not.
# needs: clang lld
dylib old libt.dylib 'int f(void) { return 1; }'
MINIMUM=14.0 dylib new libt.dylib 'int f(void) { return 1; }'
symgate dump old/libt.dylib > old.yaml
exits 0 symgate diff old.yaml new/libt.dylib
says 'needs macos 14.0.0 (was macos 11.0.0)'
exits 0 symgate diff new/libt.dylib old/libt.dylib
lacks warning
