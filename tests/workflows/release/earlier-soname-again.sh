# An export that left with the second soname comes back, and then the first soname does.
# needs: git
project f g
SONAME=libt.so.2 build f
symgate accept
symgate release 2.0
SONAME=libt.so.2 build f g
symgate accept
build f g
symgate accept --reason 'old programs run again'
build f
exits 1 symgate check
