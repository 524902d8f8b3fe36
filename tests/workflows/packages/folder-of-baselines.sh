# A baseline in a folder is read as when it is named alone.
OUT=old/liba.so.1 SONAME=liba.so.1 build a
cp -r old new
build f g
OUT=new/libt.so.1 build f
symgate dump build/libt.so > plain.yaml
for start in '# SPDX-License-Identifier: MIT\n' '\0357\0273\0277' '---\n'; do
    { printf '%b' "$start"; cat plain.yaml; } > old/libt.yaml
    exits 1 symgate diff old new
    says '- g'
done
: > old/libz.yaml
exits 2 symgate diff old new
says 'named like a baseline'
