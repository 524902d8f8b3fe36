# The baselines are kept in a submodule.
# needs: git
build f g
symgate init build/libt.so
(cd baselines || exit; repository; commit)
repository
commit
build f
sed -i '/^  g:/d' baselines/libt.yaml
exits 1 symgate check --locked --base main
says 'symbol-removed'
