# A release for AArch64 is linked for pages of 4 KiB, and does not load where they have 64.
# needs: aarch64-linux-gnu-gcc qemu-aarch64
two_functions
CC=aarch64-linux-gnu-gcc
library old two.c
library new two.c -Wl,-z,max-page-size=4096
$CC app.c old/libt.so.1 -o app
qemu-aarch64 -p 65536 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH=old ./app
misbehaves qemu-aarch64 -p 65536 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH=new ./app
exits 0 symgate diff old/libt.so.1 new/libt.so.1
says 'needs pages of at most 4096 bytes'
