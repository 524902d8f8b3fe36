# The linker folds 300 functions into one. Each still has its own type.
# needs: ld.gold
for side in old new; do
    for n in $(seq 300); do echo "void f$n(int *p) {}"; done > $side.c
done
sed -i 's/f300(int \*p)/f300(double p)/' new.c
for side in old new; do
    library $side $side.c -ffunction-sections -fuse-ld=gold -Wl,--icf=all
done
[ "$(nm -D old/libt.so.1 | grep ' f[0-9]' | cut -d' ' -f1 | sort -u | wc -l)" = 1 ]

exits 1 symgate diff old/libt.so.1 new/libt.so.1
says 'types of 300 of 300 exports'
says f300
lacks f299
