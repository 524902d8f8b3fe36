# The version that check advises comes after a tag that has shipped an export.
# needs: git
project f
build f g
symgate accept
commit
git tag v1.1.0
exits 0 symgate check
says 'next: 1.1.1'
exits 0 symgate release 1.1.1 --dry-run
