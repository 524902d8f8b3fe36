# Five releases: an addition, a removal under the same soname, a return, and a new soname.
OUT=1/libt.so build f g
OUT=2/libt.so build f g h
OUT=3/libt.so build f h
OUT=4/libt.so build f g h
echo 'V2 { *; };' > t.map
OUT=5/libt.so SONAME=libt.so.2 MAP=t.map build f
set -- 1.0=1/libt.so 1.1=2/libt.so 1.2=3/libt.so 1.3=4/libt.so 2.0=5/libt.so
exits 0 symgate history "$@"
says '1.2      libt.so.1  breaking    yes    2               1'
says 'broke without a new soname: 1.2'
lacks 'soname: 1.2, 2.0'
says 're-versioned: f'
says '1.0 to 1.3 but for 1.2: g'
says 'only 2.0: f@V2'
exits 0 symgate history "$@" --format markdown
says '| 1.1 | libt.so.1 | compatible | yes | 3 | 1 |  |  |'
exits 2 symgate history 1=1/libt.so 1=2/libt.so
exits 2 symgate history 1=1/libt.so 2=missing.so
