# A change cannot lower `settings-loosened` for itself, and that is always annotated.
# needs: git
project f g
echo 'rules: {settings-loosened: allow, symbol-removed: allow}' >> symgate.yaml
build f
symgate accept
exits 0 symgate check --base main --format github --allow settings-loosened
says '::warning file=symgate.yaml'
git checkout -q .
echo 'rules: {settings-loosened: deny}' >> symgate.yaml
commit
sed -i 's/deny/allow/' symgate.yaml
build f g
exits 1 symgate check --base main
