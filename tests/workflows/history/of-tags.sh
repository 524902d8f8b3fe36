# With no arguments, the baselines at the version tags are the releases.
repository
echo text > README
commit
git tag v0.1
build f g
symgate init build/libt.so
commit
exits 2 symgate history
says 'no version tag has a baseline'
git tag v1.9
build f
symgate accept --reason unused
commit
git tag v1.10
git tag not-a-version
exits 0 symgate history
says 'is not in the tags v0.1'
says 'broke without a new soname: 1.10'
says 'only 1.9: g'
