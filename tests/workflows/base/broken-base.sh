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
