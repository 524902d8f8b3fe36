# A parameter goes from an enum to int, and the enum's values swap. Both sides describe the enum.
build() {
    echo "enum mode { $2 }; int writes($3 m) { return m == WRITE; }" > w.h
    echo '#include "w.h"' > w.c
    so "$1" w.c
}
build old 'READ = 1, WRITE = 2' 'enum mode'
build new 'READ = 2, WRITE = 1' int
build harmless 'READ = 1, WRITE = 2' int
symgate dump old.so -o old.yaml
for old in old.so old.yaml; do
    exits 1 symgate diff "$old" new.so
    says 'via writes (m) -> enum mode'
    exits 0 symgate diff "$old" harmless.so
done
symgate dump new.so -o new.yaml
exits 0 symgate diff old.so new.yaml
says 'not seen: the insides of 1 type without a definition in the debug info: mode'
