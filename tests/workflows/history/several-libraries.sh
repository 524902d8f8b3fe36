# Each library of a package has its own line, and {input} gives each release its own headers.
for release in 1 2 3; do
    OUT=$release/lib/libt.so.1 build f
    mkdir $release/include
    printf '#define T_MODE %s\nint f(void), u(void);\n' $((release / 3)) > $release/include/t.h
done
OUT=1/lib/libu.so.1 SONAME=libu.so.1 build u
OUT=3/lib/libu.so.2 SONAME=libu.so.2 build u
exits 0 symgate history a=1 b=2 c=3
says 'b        (none)     breaking'
says 'a to c but for b: u'
lacks 'soname: c'
exits 0 symgate history a=1 b=2 c=3 --api '{input}/include' --library libt.so.1
says 'broke without a new soname: c'
says T_MODE
lacks libu
exits 0 symgate history a=1 b=2 c=3 --library libu
says 'b        (none)'
exits 2 symgate history a=1 b=2 --library libw
