# `lint --fix` adds a node, and leaves a Latin-1 comment, a byte order mark and CRLF as they are.
# needs: iconv
echo 'V_1.0 { global: f; };' > plain.map
MAP=plain.map build f g
printf '\357\273\277/* caf\351 */\r\nV_1.0 {\r\n  global:\r\n    f;\r\n};\r\n' > t.map
cp t.map before
symgate lint build/libt.so --version-script t.map --fix
head -c "$(wc -c < before)" t.map | cmp - before
grep -aq ' g;' t.map

iconv -t UTF-16 plain.map | tee before > t.map
exits 2 symgate lint build/libt.so --version-script t.map --fix
cmp t.map before
