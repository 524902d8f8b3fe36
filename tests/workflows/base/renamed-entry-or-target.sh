# A baseline is found by its soname, and one that vanishes is a failure.
# needs: git
two_targets
mv baselines/two baselines/three
mv build/two build/three
exits 0 symgate check --locked --base main
exits 0 symgate check --locked --base main --target one
OUT=build/three/libt.so build f
rm -r baselines/three
symgate accept
exits 1 symgate check --locked --base main
says 'symbol-removed'
rm -r baselines/three build/three
exits 1 symgate check --locked --base main
says 'baselines/two/libt.yaml is gone'
printf 'libraries:\n  renamed: {path: out.so}\n' > symgate.yaml
OUT=out.so build f
symgate accept
exits 1 symgate check --locked --base main
says 'symbol-removed'
