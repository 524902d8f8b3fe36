# The project moves, and its baseline is written anew without an export.
# needs: git
repository
mkdir lib
(cd lib || exit; build f g; symgate init build/libt.so)
commit
git mv lib other
cd other || exit
exits 0 symgate check --locked --base main --deny settings-loosened
build f
symgate init --force build/libt.so
exits 1 symgate check --locked --base main
says 'symbol-removed'
