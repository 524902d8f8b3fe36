# The C library rearranges a storage type within its size. That passes wherever its headers lie, and
# between baselines. The library's own type of such a name does not.
printf '#include <bits/latch.h>\nstruct job { struct __latch_s latch; int id; };\n' > lib.h
printf '#include "lib.h"\nint job_id(struct job *j) { return j->id; }\n' > lib.c
compare() {
    mkdir -p "$2/bits"
    echo 'struct __latch_s { int __refs[2], __size[2]; };' > "$2/bits/latch.h"
    so old -isystem "$PWD/$2" lib.c
    echo 'struct __latch_s { int __size[2], __signals[2]; };' > "$2/bits/latch.h"
    so new -isystem "$PWD/$2" lib.c
    symgate dump old.so -o old.yaml
    symgate dump new.so -o new.yaml
    exits "$1" symgate diff old.so new.so
    exits "$1" symgate diff old.yaml new.yaml
}
compare 0 root/usr/include
compare 0 root/usr/aarch64-linux-gnu/include
compare 1 include
