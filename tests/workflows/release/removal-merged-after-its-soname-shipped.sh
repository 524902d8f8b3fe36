# A branch removes an export under a new soname, and is merged after a tag has shipped that soname.
# needs: git
project f g
merge_driver
export SONAME=libt.so.2
build f g
symgate accept
commit
git checkout -b topic
build f
symgate accept
commit
git checkout main
git tag v2.0
git merge --no-edit topic
exits 1 symgate check --locked
says 'the tag v2.0 has shipped it'
