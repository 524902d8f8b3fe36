# A maintenance branch takes a soname that main has shipped with other exports.
# needs: git
project f g
git branch maintenance
SONAME=libt.so.2 build f h
symgate accept
symgate release 2.0
commit
git tag v2.0
git checkout -q maintenance
SONAME=libt.so.2 build g
exits 1 symgate accept
SONAME=libt.so.3 build g
exits 0 symgate accept
