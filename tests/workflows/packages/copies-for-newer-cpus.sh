# The loader prefers a copy in glibc-hwcaps on some CPUs, and does not find it on others.
newer=usr/lib/glibc-hwcaps/x86-64-v2
OUT=plain/usr/lib/libt.so.1 build f g
cp -r plain both
cp -r plain lacking
OUT=both/$newer/libt.so.1 build f g
OUT=lacking/$newer/libt.so.1 build f
OUT=only/$newer/libt.so.1 build f g

exits 0 symgate diff plain both
exits 0 symgate diff both plain
exits 1 symgate diff plain lacking
says '- g'
exits 1 symgate diff plain only
says library-out-of-reach
exits 0 symgate diff only only
exits 0 symgate history 1=plain 2=both 3=plain
says 'no release broke'
exits 0 symgate history 1=plain 2=lacking
says 'broke without a new soname: 2'
OUT=less/usr/lib/libt.so.1 build f
exits 0 symgate history 1=plain 2=both 3=plain 4=less
says '1 to 3: g'
