# The same source is rebuilt on a glibc that narrowed a member of FILE, which is libc's business.
mkdir -p sys/bits/types
system=/usr/include/$(cc -print-multiarch)
sed 's/int _mode;/int _mode:24; char _spare[1];/' "$system/bits/types/struct_FILE.h" > sys/bits/types/struct_FILE.h
grep -q _spare sys/bits/types/struct_FILE.h
printf '#include <stdio.h>\nint greet(FILE *f) { return fputs("hi", f); }\n' > g.c
so old g.c
so new -isystem sys g.c
symgate init old.so
cp new.so old.so
exits 0 symgate check --locked
says 'private: 1 type of the C library: _IO_FILE'
