# The library is built from one generated file with its header pasted in. A struct that the header
# defines is public all the same.
build() {
    mkdir -p "$1"
    echo "struct config { $2 int pages; }; int store_open(const struct config *c);" > "$1/store.h"
    { cat "$1/store.h"; echo 'int store_open(const struct config *c) { return c->pages; }'; } > all.c
    so "$1" all.c
}
build old ''
build new 'long flags;'
exits 1 symgate diff old.so new.so --old-headers old --new-headers new
says 'struct config changed layout'
