# However many entries and options name a package, a run unpacks it once.
for name in a b c; do OUT=tree/lib/lib$name.so.1 SONAME=lib$name.so.1 build f; done
tar -C tree -czf t.tar.gz .
symgate init t.tar.gz
exits 0 symgate check --timings --debug t.tar.gz --lib-dir t.tar.gz
says 'unpack (1x)'
exits 0 symgate diff --timings t.tar.gz ./t.tar.gz
says 'unpack (1x)'
