# Thousands of waivers each find their own finding, and large expressions have a limit in all.
{ seq -f 'f%g_x' 3000; echo kept; } > old
echo kept > new
{ echo waivers:; seq -f '  - {rule: symbol-removed, subject: f%g_*, reason: r}' 2 3001; } > c.yaml
exits 1 symgate diff old new --config c.yaml --input-format names
says '1 break, 1 warning, 2999 waived breaks'
says 'f3001_*'

printf 'libk.so.1 k #MINVER#\n f@Base 1\n' > new.symbols
{ cat new.symbols; seq -f ' (regex|optional)"^\w{60}x%g@Base$" 1' 1000; } > light.symbols
exits 0 symgate diff light.symbols new.symbols
{ cat new.symbols; seq -f ' (regex|optional)"^(\w{100}){100}x%g@Base$" 1' 1000; } > heavy.symbols
exits 2 symgate diff heavy.symbols new.symbols
says 'the number of large regular expressions is over the limit'
