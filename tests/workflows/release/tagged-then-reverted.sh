# A revert takes an export out of the baseline too, after a tag has shipped it.
# needs: git
project f
build f g
symgate accept
commit
git tag v1.1
git revert --no-edit HEAD
build f
exits 1 symgate release 1.1.1
says 'the tag v1.1 has shipped it'
exits 1 symgate accept
symgate accept --reason unused
exits 0 symgate check --locked --base v1.1
