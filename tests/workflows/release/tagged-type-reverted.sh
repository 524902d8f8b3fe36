# A revert takes back a change of type, in the baseline too, after a tag has shipped it.
# needs: git
build_with() {
    echo "struct s { $1 };" > t.h
    echo 'int f(struct s *s) { return s->a; }' > t.c
    cc -include t.h -g -shared -fPIC -Wl,-soname,libt.so.1 -o build/libt.so t.c
}
project f
build_with 'int a;'
symgate accept --reason 'takes a struct'
commit
git tag v2.0
build_with 'long b; int a;'
exits 1 symgate check
lacks 'has shipped it'
symgate accept --reason 'needs b'
exits 0 symgate check --locked
commit
git tag v3.0
git revert --no-edit HEAD
build_with 'int a;'
exits 1 symgate check
says 'the tag v3.0 has shipped it'
exits 1 symgate accept
symgate accept --reason 'b was a mistake'
exits 0 symgate check --locked
exits 0 symgate release 4.0 --symbols-only --dry-run
says 'were not compared'
