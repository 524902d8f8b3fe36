# A library leaves both the config and the build. `init` had added it to the config.
# needs: git
project f
cp symgate.yaml first.yaml
OUT=build/libu.so SONAME=libu.so.1 build u
symgate init build/libu.so
commit
cp first.yaml symgate.yaml
rm build/libu.so baselines/libu.yaml
exits 1 symgate check --locked --base main
says 'library-removed'
echo 'waivers: [{rule: library-removed, subject: libu.so.1, reason: merged}]' >> symgate.yaml
exits 0 symgate check --base main
