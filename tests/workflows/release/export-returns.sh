# What the baseline remembers of an export that goes, and comes back.
# needs: git
project f g
start_again() { git checkout -q baselines; }
from_source() { echo "$1" | cc -xc -g -fPIC -shared - -o build/libt.so -Wl,-soname,"$2"; }

# Gone under a soname that has not shipped, and back as it was: it never left.
SONAME=libt.so.2 build f
symgate accept
SONAME=libt.so.3 build f
symgate accept
misbehaves grep 'symbol-removed.*reason' baselines/libt.yaml
SONAME=libt.so.3 build f g
symgate accept
misbehaves grep -e symbol-removed -e unreleased -e ^removed baselines/libt.yaml

# Back with another type, it is a new export.
start_again
SONAME=libt.so.2 build f
symgate accept
from_source 'int f(void) { return 0; } int g(double d) { return d; }' libt.so.2
symgate accept
grep symbol-removed baselines/libt.yaml
grep 'g: .*unreleased' baselines/libt.yaml

# A removal with a reason stays on record, beside one that needed none.
start_again
build f
symgate accept --reason 'nobody calls g'
SONAME=libt.so.2 build h
symgate accept
SONAME=libt.so.2 build g h
symgate accept
grep 'symbol-removed.*nobody calls g' baselines/libt.yaml
grep 'g: .*unreleased' baselines/libt.yaml
