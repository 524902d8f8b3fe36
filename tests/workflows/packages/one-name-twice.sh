# A package has two libraries of one name. They share an entry, and the table tells them apart.
OUT=tree/a/libt.so.1 build f
OUT=tree/lib/libt.so.1 build g
tar -C tree -cf t.tar .
symgate init t.tar
exits 0 symgate check --locked
says 'verdict: unchanged (2 libraries'
says 'libt.so.1 at t.tar:a/libt.so.1'
