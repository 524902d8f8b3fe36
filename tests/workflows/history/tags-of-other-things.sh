# Tags of other things in the repository are no releases. An earlier spelling of its own tags is.
# needs: git
project f
git tag TIDE_0_9
git commit -q --allow-empty -m second
git tag v1.0
git tag python-v9.0
build f g
symgate accept
commit
git tag v1.1
git tag docs-0.5
exits 0 symgate history
says 'the tags docs-0.5, python-v9.0 do not look like releases of libt'
says '0.9 to 1.1: f'
says 'no release broke'

# One release in common does not make a series the library's. Repeating all of them does.
git tag python-v1.0 v1.0
git tag tide-1.0 v1.0
git tag tide-1.0.5 v1.0
git tag tide-1.1 v1.1
exits 0 symgate history
says 'python-v9.0 do not look like releases'
grep '^1.0.5 ' report
