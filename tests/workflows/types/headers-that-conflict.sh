# Two headers exclude each other, and each is compiled by itself.
mkdir include
printf 'typedef struct { int a; } key;\nenum kind { TREE };\nint f(key *);\n' > include/t.h
printf '#include <stddef.h>\ntypedef struct { long b; } key;\nenum old { TREE };\nint g(key *);\n' > include/t_old.h
build f g
exits 0 symgate dump build/libt.so --api include
lacks 'does not compile'
