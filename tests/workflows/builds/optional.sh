# An export that only some configurations build keeps its entry and its types.
echo 'struct s { int a; };' > t.h
echo 'int f(void) { return 0; }' > t.c
printf '#include "t.h"\nint gl_draw(struct s *p) { return p->a; }\n' > gl.c
echo 'V1 { global: f; gl_draw; local: *; };' > t.map
so t t.c gl.c
symgate init t.so --version-script t.map
cp baselines/libt.yaml whole.yaml
so t t.c
exits 1 symgate check
exits 1 symgate lint t.so --version-script t.map
echo 'optional: gl_*' >> symgate.yaml
exits 0 symgate check --locked
exits 0 symgate lint t.so --version-script t.map
symgate accept
cmp whole.yaml baselines/libt.yaml
