# What main has gained since the branch began is no removal.
# needs: git
project f
git branch topic
build f g
symgate accept
symgate release 1.1
commit
git checkout -q topic
build f
exits 0 symgate check --locked --base main
