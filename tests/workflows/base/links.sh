# The folder of baselines is a link, and so is the baseline. Both stay links.
# needs: git
project f g
mv baselines abi
ln -s abi baselines
mv abi/libt.yaml abi/libt-1.yaml
ln -s libt-1.yaml abi/libt.yaml
commit
build f g h
symgate accept
test -L abi/libt.yaml
exits 0 symgate check --locked --base main
build f
sed -i '/^  [gh]:/d' abi/libt-1.yaml
exits 1 symgate check --locked --base main
says 'symbol-removed'
