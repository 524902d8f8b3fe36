# A release becomes a filter for another library, without which it no longer loads.
two_functions
library old two.c
library new two.c -Wl,--filter=libimpl.so
cc app.c old/libt.so.1 -o app
misbehaves env LD_LIBRARY_PATH=new ./app
exits 0 symgate diff old/libt.so.1 new/libt.so.1
says 'libimpl.so is newly needed'
