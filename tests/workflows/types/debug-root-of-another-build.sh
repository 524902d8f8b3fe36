# --old-debug and --new-debug are swapped. That must not hide a changed struct.
# needs: objcopy readelf strip
build() {
    echo "struct opt { int a; $2 int b; }; int k_use(struct opt *o) { return o->b; }" > k.h
    echo '#include "k.h"' > k.c
    so "$1" -Wl,--build-id k.c
    file=$1-debug/.build-id/$(readelf -n "$1.so" | sed -n 's|.*Build ID: \(..\)|\1/|p').debug
    mkdir -p "$(dirname "$file")"
    objcopy --only-keep-debug "$1.so" "$file"
    strip "$1.so"
}
build old ''
build new 'long x;'
exits 1 symgate diff old.so new.so --old-debug old-debug --new-debug new-debug
lacks 'debug: '
exits 3 symgate diff old.so new.so --old-debug new-debug --new-debug old-debug
says 'debug: old-debug has no debug file for this build'
