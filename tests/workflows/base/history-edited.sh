# The release is raised by hand, or a soname is made to look new.
# needs: git
project f g
build f
symgate accept --reason unused
commit
sed -i 's/^release:.*/release: "2.0"/' baselines/libt.yaml
exits 1 symgate check --locked --base main
says 'did not record: 2.0'
git checkout -q .
sed -i 's/^release:.*/&\nshipped-sonames: [libt.so.0]/' baselines/libt.yaml
exits 1 symgate check --locked --base main
git checkout -q .
symgate release 2.0
exits 0 symgate check --locked --base main

# The first release of an export is changed.
build f h
symgate accept
symgate release 2.1
commit
sed -i 's/since: "2.1"/since: "1.0"/' baselines/libt.yaml
exits 1 symgate check --locked --base main
says since
