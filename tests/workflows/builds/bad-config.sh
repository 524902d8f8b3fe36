# A leftover under a wildcard is an error, and so is a malformed ceiling.
OUT=libt.so.1.0 build f g
printf 'libraries:\n  t: {path: "libt.so.*"}\n' > symgate.yaml
symgate accept
OUT=libt.so.1.1 build f
exits 2 symgate check
says 'and so has libt.so.1.0'
rm libt.so.1.1
echo 'max-requires: ["2.17"]' >> symgate.yaml
for command in check accept 'release 1.0'; do exits 2 sh -c "symgate $command"; done
