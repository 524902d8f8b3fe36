# The baselines lie outside the repository, so a tag cannot show them. That is said, and no error.
# needs: git
mkdir outside inside
cd inside || exit
ln -s ../outside baselines
project f
git tag v1.1
build f g
symgate accept
exits 0 symgate check
says 'what the tag v1.1 shipped is not known'
