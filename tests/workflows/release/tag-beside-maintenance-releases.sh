# Two recorded releases are merged up, and neither was compared with main's tag.
# needs: git
project f
merge_driver
git branch maintenance
build f g
symgate accept
commit
git tag v1.1.0
git revert --no-edit HEAD
git checkout -q maintenance
build f
for number in 1.0.1 1.0.2; do
    symgate release $number
    commit
    git tag v$number
done
git checkout -q main
git merge -q maintenance -m merge
exits 1 symgate check --locked
says v1.1.0
