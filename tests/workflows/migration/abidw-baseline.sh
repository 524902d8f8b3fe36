# A baseline is made of abidw's XML, of a release that nobody can build any more.
# needs: abidw
cat > t.h <<'END'
struct state { unsigned kind : 3, ready : 1; _Atomic long count; const void *data; };
struct handle;
END
cat > t.c <<'END'
#include "t.h"
struct handle { int secret; };
int limit; const int tables[2] = {1, 2};
int step(struct state *s, struct handle *h) { return s->kind + h->secret; }
END
library build t.c
abidw --no-show-locs --type-id-style hash --no-write-default-sizes build/libt.so.1 > t.abi
symgate init t.abi
symgate release 2.1.0
sed -i 's|t\.abi|build/libt.so.1|' symgate.yaml
exits 0 symgate check
says 'verdict: unchanged'
says 'which types were private, alignments'

sed -i 's/int secret/long more; int secret/' t.c
library build t.c
exits 0 symgate check
says 'private type changed: handle'

sed -i 's/kind : 3/kind : 4/' t.h
library build t.c
exits 1 symgate check
says 'struct state'
symgate accept --reason 'more kinds'
exits 0 symgate check --locked
lacks abidw
