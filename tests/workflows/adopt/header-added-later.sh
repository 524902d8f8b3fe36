# A public header is added, and `api` does not name it.
sources
library build src/t.c
symgate init build/libt.so.1 --api src/t.h
echo 'int t_new(void) { return 0; }' >> src/t.c
library build src/t.c
exits 0 symgate check
says 'no header under'
exits 0 symgate accept
says 'declares t_new'
