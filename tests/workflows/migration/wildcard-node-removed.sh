# OLD has only a wildcard for a node, which NEW lacks.
two_functions
echo 'V1 { global: f; g; local: *; };' > new.map
library new two.c -Wl,--version-script=new.map
{ cat new.map; echo 'V2 { global: extra_*; } V1;'; } > old.map
printf 'libt.so.1 libt1 #MINVER#\n (symver)V1 1.0\n (symver)V2 2.0\n' > old.symbols
for old in old.map old.symbols; do
    exits 1 symgate diff $old new/libt.so.1
    says node-removed
done
sed -i 's/symver)V2/symver|optional)V2/' old.symbols
exits 0 symgate diff old.symbols new/libt.so.1
