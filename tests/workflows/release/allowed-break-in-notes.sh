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
