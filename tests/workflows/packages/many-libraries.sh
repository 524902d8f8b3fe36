# Every format names every failure, and what holds for many is said once.
mkdir old new
seq -f 'int a_function_with_a_rather_long_name_PART_%g(void) { return 0; }' 40 > lost.c
echo 'int kept(void) { return 0; }' > kept.c
cc -c -fPIC kept.c
OUT=libneeded.so SONAME=libneeded.so build needed
for number in $(seq 10 69); do
    name=libpart$number.so.1
    sed "s/PART/$number/" lost.c | cc -xc -c -fPIC - -o lost.o
    ld -shared -soname "$name" kept.o lost.o -o "old/$name"
    ld -shared -soname "$name" kept.o libneeded.so -o "new/$name"
done
ld -shared -soname libsame.so.1 kept.o -o old/libsame.so.1
ld -shared -soname libsame.so.1 kept.o libneeded.so -o new/libsame.so.1
for format in text markdown github sarif junit html json diff; do
    symgate diff old new --format $format > whole || true
    [ "$(grep -o 'libpart[0-9]*' whole | sort -u | wc -l)" = 60 ] || fail "$format lacks a library"
done
symgate diff old new --format markdown > whole || true
[ "$(wc -c < whole)" -lt 65536 ]

exits 1 symgate diff old new
[ "$(grep -c 'warning\[requirement-raised' report)" = 1 ]
says 'in 61 libraries'
lacks 'libsame.so.1: old'
tail -5 report | grep 'breaking      libpart69.so.1  no     40 symbol-removed'
says '1 more library passed'
exits 1 symgate diff old new --all
says 'libsame.so.1: old'
