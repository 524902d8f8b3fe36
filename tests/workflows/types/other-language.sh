# A unit in a language whose conventions symgate does not know is not counted as compared.
# needs: gcc
echo 'int f(int a) { return a; }' > a.c
gcc -g -gdwarf-4 -S -dA a.c
# 0xd is DW_LANG_Ada95.
sed -i 's/0x[0-9a-f]*\(.*DW_AT_language\)$/0xd\1/' a.s
so ada -g0 a.s
symgate dump ada.so -o ada.yaml
exits 0 symgate diff ada.yaml ada.yaml
says 'types of 0 of 1 export'
says 'not seen: how values are passed to 1 export written in Ada95: f'
