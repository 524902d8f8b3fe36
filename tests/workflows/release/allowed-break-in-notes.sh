# A removal that the config allows is in the notes, and is no reason for a stricter check.
# needs: git
project f g
echo 'rules: {symbol-removed: warn}' >> symgate.yaml
build f
symgate accept
exits 1 symgate check --base main --deny symbol-removed
exits 0 symgate release 1.0.1
says 'Waived breaks'
lacks 'nothing was added'

# It needs no reason after a soname that was taken back, either.
git checkout -q baselines
SONAME=libt.so.2 build f g
symgate accept
build f g
symgate accept --reason undone
build f
symgate accept
exits 0 symgate check --locked
