# A project tags and records no release. What the tag has is guarded all the same.
# needs: git
project f
build f g
symgate accept
commit
git tag tide-1.1
exits 0 symgate check --locked
build f g h
symgate accept
commit
git tag nightly
build f g
exits 0 symgate check
git checkout -q HEAD~ baselines
build f
exits 1 symgate check
says 'the tag tide-1.1 has it'
