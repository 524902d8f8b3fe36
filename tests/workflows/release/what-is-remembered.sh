# What `accept` records of changes that pass, and what it must not forget.
# A private node promises nothing, so its names are free again.
echo 'V1 { f; }; T_PRIVATE { g; };' > t.map
MAP=t.map build f g
symgate init build/libt.so
symgate release 1.0
MAP=t.map build f
symgate accept
misbehaves grep ^removed baselines/libt.yaml

# A break that no program notices is on record as waived.
build f g
program app build/libt.so f
symgate init --force build/libt.so
printf 'used-by: app\nonly-used: true\n' >> symgate.yaml
build f
symgate accept
grep 'symbol-removed.*waived: true' baselines/libt.yaml

# An export that shipped as declared stays guarded when the header drops it. One that never
# shipped does not.
build f g
echo 'int f(void), g(void);' > t.h
symgate init --force build/libt.so --api t.h
symgate release 1.0
build f g h
echo 'int f(void), g(void), h(void);' > t.h
symgate accept
echo 'int f(void);' > t.h
symgate accept
grep '^  h: .*internal' baselines/libt.yaml
build f h
exits 1 symgate check
says '- g'
