# With abidw's XML on one side, a verdict is that of the libraries themselves.
# needs: abidw c++ clang objcopy
for side in old new; do
    mkdir $side
    echo 'struct B { virtual void a(), b(); }; template <class T> struct P { T a; };' > $side/t.h
    printf '#include "t.h"\nvoid B::a() {} void B::b() {} void f(P<unsigned long> *p) { p->a = 0; }\n' > $side/t.cc
done
sed -i 's/a(), b()/b(), a()/; s/T a/T z, a/' new/t.h
for side in old new; do CC=c++ library $side $side/t.cc; done
abidw old/libt.so.1 > old.abi
# suppress KEYS
suppress() {
    printf '[suppress_type]\n%b\n' "$1" > t.abignore
    exits 1 symgate diff old.abi new/libt.so.1 --suppressions t.abignore
}
suppress 'name = B\nhas_data_member_inserted_at = end'
says 'breaking[vtable-changed]'
suppress 'name = B\nfile_name_not_regexp = ^libt'
says 'breaking[vtable-changed]'
suppress 'name = P<long unsigned int>\nname_regexp = ^other'
lacks 'breaking[type-layout-changed]'

objcopy --strip-debug new/libt.so.1 stripped.so
abidw stripped.so > stripped.abi
exits 3 symgate diff old.abi stripped.abi

echo '_Complex float f(_Complex double a) { return 0; }' > complex.c
CC=clang library complex complex.c
abidw complex/libt.so.1 > complex.abi
exits 0 symgate diff complex.abi complex/libt.so.1
