# A release is marked as needing x86-64-v3, and the loader refuses it on an older processor.
# needs: qemu-x86_64
two_functions
library old two.c
library new two.c -Wl,-z,x86-64-v3
cc app.c old/libt.so.1 -o app
qemu-x86_64 -cpu Nehalem -E LD_LIBRARY_PATH=old ./app
misbehaves qemu-x86_64 -cpu Nehalem -E LD_LIBRARY_PATH=new ./app
exits 0 symgate diff old/libt.so.1 new/libt.so.1
says 'needs x86-64-v3'
