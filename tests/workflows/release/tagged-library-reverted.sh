# A revert takes a whole library out of the baseline and the build, after a tag has shipped it.
# needs: git
repository
build f
printf 'libraries:\n  t:\n    path: build\n' > symgate.yaml
symgate accept
symgate release 1.0
commit
OUT=build/libb.so.1 SONAME=libb.so.1 build b
symgate accept
commit
git tag v1.1
git revert --no-edit HEAD
rm build/libb.so.1
exits 1 symgate check
says library-removed
says 'the tag v1.1 has shipped it'
exits 1 symgate check --base HEAD
exits 1 symgate accept
symgate accept --reason unused
exits 0 symgate check --locked
exits 0 symgate check --base HEAD
exits 0 symgate check --base v1.1
