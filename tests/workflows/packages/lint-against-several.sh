# lint takes what has shipped from the same library of its baseline, which may be a folder.
echo 'A_1 { global: a; local: *; };' > a.map
echo 'T_1 { global: f; local: *; };' > t.map
OUT=old/liba.so.1 SONAME=liba.so.1 MAP=a.map build a
OUT=old/libt.so.1 MAP=t.map build f
symgate dump old > old.yaml
echo 'T_1 { global: f; g; local: *; };' > grown.map
OUT=new/libt.so.1 MAP=grown.map build f g
for baseline in old old.yaml; do
    cp grown.map t.map
    exits 0 symgate lint new/libt.so.1 --version-script t.map --baseline $baseline --fix
    grep T_2 t.map
done
OUT=libu.so.1 SONAME=libu.so.1 build u
exits 2 symgate lint libu.so.1 --baseline old

cp grown.map t.map
echo text > new/libu.so.1
exits 2 symgate lint new --version-script t.map --baseline old/libt.so.1 --fix
says libu.so.1
cmp grown.map t.map
