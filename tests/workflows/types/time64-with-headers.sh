# A 32-bit library that takes a `struct timespec *` is rebuilt with a 64-bit time_t. The struct is
# libc's, so --headers must not make it private.
# needs: arm-linux-gnueabihf-gcc qemu-arm
mkdir include
printf '#include <time.h>\nlong nanos(const struct timespec *when);\n' > include/x.h
printf '#include "x.h"\nlong nanos(const struct timespec *when) { return when->tv_nsec; }\n' > x.c
printf '#include "x.h"\nint main(void) { struct timespec t[2] = {{1, 2}, {3, 4}}; return nanos(t) != 2; }\n' > app.c
export CC=arm-linux-gnueabihf-gcc QEMU_LD_PREFIX=/usr/arm-linux-gnueabihf QEMU_SET_ENV=LD_LIBRARY_PATH=.
so t -Iinclude x.c
ln -s t.so libt.so.1
"$CC" -Iinclude app.c t.so -o app
qemu-arm app
symgate init t.so --headers include
so t -Iinclude -D_FILE_OFFSET_BITS=64 -D_TIME_BITS=64 x.c
misbehaves qemu-arm app
exits 1 symgate check
says 'struct timespec changed layout'
