# A placeholder in a script's name is a wildcard. Anywhere else it is refused.
echo 'V1 { global: @PREFIX@open; local: *; };' > t.map.in
echo 'V1 { global: *; };' > t.map
MAP=t.map build t_open
exits 0 symgate diff t.map.in build/libt.so
says 'it is a template'
MAP=t.map build t_close
exits 1 symgate diff t.map.in build/libt.so

echo 'T_@MAJOR@ { global: f; };' > node.map.in
printf 't_a\nt_b\n@PREFIX@c\n' > names.in
printf 'LIBRARY t@MAJOR@\nEXPORTS\nf\n' > t.def.in
printf 'libt.so.@MAJOR@ libt #MINVER#\n f@Base 1\n' > t.symbols.in
for place in node.map.in:1 names.in:3 t.def.in:1 t.symbols.in:1; do
    exits 2 symgate dump "${place%:*}"
    says "$place: this is a template"
done
