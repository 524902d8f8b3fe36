# The entry of an optional export is deleted, where the build does not have it.
# needs: git
project f gl_draw
echo 'optional: gl_*' >> symgate.yaml
commit
build f
exits 0 symgate check --locked --base main
sed -i '/^  gl_draw:/d' baselines/libt.yaml
exits 1 symgate check --locked --base main
says gl_draw
