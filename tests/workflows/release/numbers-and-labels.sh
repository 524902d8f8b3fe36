# Real numbers keep their spelling, a reason overrides semver once, and labels need a setting.
# needs: git
project f g
for number in 1.0.0.1 1.1.1w 5.3.1alpha 2024.01.05; do
    exits 0 symgate release $number
    says "## libt.so.1 $number"
done
build f
symgate accept --reason unused
exits 1 symgate release 2024.02
exits 0 symgate release 2024.02 --reason 'our numbering'
says 'Reason: our numbering'
exits 0 symgate check --locked --base main
build f h
symgate accept
exits 1 symgate release 2024.02.1
exits 2 symgate release spring
echo 'versioning: none' >> symgate.yaml
exits 0 symgate release spring
exits 1 symgate release 1.1.1w
