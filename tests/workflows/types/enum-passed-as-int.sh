# A header's error codes, which functions return as int, are renumbered.
build() {
    mkdir "$1"
    echo "enum error { OK, $2 }; typedef enum { $3 } speed; int wait_for(void);" > "$1/w.h"
    printf '#include "w.h"\nint wait_for(void) { speed s = SLOW; return TIMEOUT + s; }\n' > w.c
    so "$1" -I"$1" w.c
}
build old 'TIMEOUT = -7, BUSY = -8' 'SLOW, FAST'
build new 'TIMEOUT = -8, BUSY = -7' 'FAST, SLOW'
exits 1 symgate diff old.so new.so --public error
says 'enum error changed'
lacks 'enum speed'
symgate dump old.so --headers old -o old.yaml
exits 1 symgate diff old.yaml new.so --new-headers new
says 'enum error changed'
says 'enum speed changed'
