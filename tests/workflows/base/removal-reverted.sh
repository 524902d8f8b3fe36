# A removal that was accepted is reverted before it ships.
# needs: git
project f g
build f
symgate accept --reason unused
commit
git checkout -qb topic
git revert --no-edit HEAD
build f g
exits 0 symgate check --locked --base main
exits 0 symgate release 1.0.1
