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

# A series that tags one of the library's releases too is its own.
git tag tide-1.0 v1.0
git tag tide-1.0.5 v1.0
exits 0 symgate history
says 1.0.5
