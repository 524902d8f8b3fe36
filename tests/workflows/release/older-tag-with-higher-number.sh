# A tag of something else has a higher number than the release that shipped `g`.
# needs: git
project f
git tag bindings-3.0.0
build f g
symgate accept
commit
git tag -a -m release v1.1.0
git revert --no-edit HEAD
build f
exits 1 symgate check --locked
says v1.1.0
