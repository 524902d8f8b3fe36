# A project goes from one baseline to one for each target, and back.
# needs: git aarch64-linux-gnu-gcc
project f
mkdir build/own build/other baselines/own
mv build/libt.so build/own
mv baselines/libt.yaml baselines/own
sed -i 's|build/|&{target}/|; s|baselines/|&{target}/|' symgate.yaml
echo 'int f(void) { return 0; }' |
    aarch64-linux-gnu-gcc -xc -g -fPIC -shared - -o build/other/libt.so -Wl,-soname,libt.so.1
symgate accept
exits 0 symgate check --locked --base main
commit

sed -i 's|{target}|own|' symgate.yaml
exits 1 symgate check --locked --base main
says baselines/other/libt.yaml
