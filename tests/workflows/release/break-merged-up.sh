# A maintenance release has removed `g`, and is merged into main, whose last release has it.
# needs: git
project f g
merge_driver
git checkout -qb maintenance
build f
symgate accept --reason unsafe
symgate release 1.0.1 --reason unsafe
commit
git checkout -q main
build f g
symgate release 1.1
commit
git merge -q maintenance -m merge
build f
exits 0 symgate check --locked --base HEAD~
exits 1 symgate release 1.1.1
exits 0 symgate release 2.0
says 'Reason: unsafe'

# A break that main has released itself is not new to its users.
git reset -q --hard HEAD~2
symgate accept --reason 'worded otherwise'
symgate release 2.0
commit
git merge -q maintenance -m merge
exits 0 symgate release 2.0.1
