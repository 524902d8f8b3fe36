# A soname that has shipped announces nothing, and the breaks under the other count again.
# needs: git
project f g h
SONAME=libt.so.2 build f g
symgate accept
commit
build f g
exits 1 symgate accept
symgate accept --reason 'no bump after all'
commit
build f
exits 1 symgate accept
build f g
exits 0 symgate release 2.0
says 'h: was removed. Reason: no bump after all'
says 'The soname is unchanged'
