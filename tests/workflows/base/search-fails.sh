# If git cannot search the base for a baseline that has moved, that is no proof that it has none.
# needs: git
project f g
mkdir sub
git mv symgate.yaml baselines sub
git config grep.threads -1
cd sub || exit
build f
rm -r baselines
symgate accept
exits 2 symgate check --base HEAD
says 'git grep'
