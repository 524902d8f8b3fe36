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

# Nor does a later tag with a lower number hide it.
git tag -d bindings-3.0.0
git tag docs-1.0.5
exits 1 symgate check --locked
says v1.1.0

# An old tag whose number is above all others stops counting, as its reasons expire.
git reset -q --hard v1.1.0
git tag 2024-01-05
symgate accept --reason unused
for number in 2.0 2.1; do
    symgate release $number
    commit
    git tag v$number
    exits 0 symgate check --locked
done
exits 0 symgate history
says 'the tags 2024-01-05, docs-1.0.5 do not look like releases'
