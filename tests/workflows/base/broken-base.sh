# A change that repairs the base passes, and one that also hides a removal does not.
# needs: git
project f g
echo '<<<<<<< HEAD' | tee -a symgate.yaml >> baselines/libt.yaml
commit
git checkout -q HEAD~ .
exits 0 symgate check --locked --base main
says 'the base is broken'
build f
sed -i '/^  g:/d' baselines/libt.yaml
exits 1 symgate check --locked --base main

# A shallow clone has no version that could stand in.
git checkout -qb topic
commit
git clone -q --depth=1 --no-single-branch "file://$PWD" shallow
cd shallow || exit
build f
exits 2 symgate check --locked --base origin/main
says 'git fetch --unshallow'
