# Two accepted changes to a struct pass, and excuse no third.
# needs: git
repository
members() {
    echo "struct s { $1 int b; };" > t.h
    printf '#include "t.h"\nint f(struct s *p) { return p->b; }\n' > t.c
    so t t.c
}
members ''
symgate init t.so
commit
members 'int x;'
symgate accept --reason one
members 'int x, y;'
symgate accept --reason two
exits 0 symgate check --locked --base main
members 'int x, y, z;'
{ sed '/^types:/,$d' baselines/libt.yaml; symgate dump t.so | sed -n '/^types:/,$p'; } > edited
mv edited baselines/libt.yaml
exits 1 symgate check --locked --base main
