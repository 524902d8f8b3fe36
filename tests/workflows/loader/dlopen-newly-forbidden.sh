# A release is linked with -z nodlopen. That fails only dlopen, so it warns, and can be denied.
two_functions
library old two.c
library new two.c -Wl,-z,nodlopen
cc open.c -o open
./open old/libt.so.1
misbehaves ./open new/libt.so.1
exits 0 symgate diff old/libt.so.1 new/libt.so.1
says 'warning[dlopen-forbidden]'
exits 1 symgate diff old/libt.so.1 new/libt.so.1 --deny dlopen-forbidden
