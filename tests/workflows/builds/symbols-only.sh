# A build without debug info neither erases the types nor finds them stale.
echo 'struct s { int a; };' > t.h
printf '#include "t.h"\nint f(struct s *p) { return p->a; }\n' > t.c
so t t.c
symgate init t.so
so t t.c -g0
exits 0 symgate check --locked --symbols-only
echo 'int g(void) { return 0; }' >> t.c
so t t.c -g0
symgate accept --symbols-only
grep 'name: a' baselines/libt.yaml
printf 'symbols-only: true\nlibraries:\n  libt: {path: t.so, symbols-only: false}\n' > symgate.yaml
echo 'struct s { long a; };' > t.h
so t t.c
exits 1 symgate check
