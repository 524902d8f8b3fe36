# A pure virtual function is inserted into an interface that the library only calls, and that gcc
# therefore only declares.
# needs: g++
build() {
    mkdir "$1"
    echo "struct Progress { $2 virtual void advanced(int) = 0; }; void copy(Progress &);" > "$1/tree.h"
    printf '#include "tree.h"\nvoid copy(Progress &p) { p.advanced(50); }\n' > tree.cpp
    CC=g++ so "$1" -I"$1" tree.cpp
}
build old ''
build new 'virtual void started() = 0;'
exits 0 symgate diff old.so new.so
says 'verdict: unchanged (not seen: 1 type)'
exits 1 symgate diff old.so new.so --old-headers old --new-headers new --deny type-not-described
says 'struct Progress is defined in the headers'
exits 1 symgate diff old.so new.so --old-api old --new-api new
says vtable-changed
