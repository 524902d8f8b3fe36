# The folder of headers holds only a .pc file. That must not make every struct private.
mkdir dev
printf 'Name: box\nVersion: 1\nLibs: -lbox\n' > dev/box.pc
build() {
    echo "struct box { $2 int w, h; }; int box_h(struct box *b) { return b->h; }" > box.h
    echo '#include "box.h"' > box.c
    so "$1" box.c
}
build old ''
build new 'long id;'
exits 1 symgate diff old.so new.so --headers dev
says 'struct box changed layout'
says 'headers: dev matches nothing'
