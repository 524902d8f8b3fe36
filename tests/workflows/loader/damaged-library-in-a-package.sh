# A needed library with sound headers and damaged symbols is an error, and not merely absent.
# needs: readelf
OUT=root/usr/lib/libt.so.1 build f
program app root/usr/lib/libt.so.1 f
table=$(readelf -SW root/usr/lib/libt.so.1 | sed -n 's/.*DYNSYM *[0-9a-f]* \([0-9a-f]*\).*/\1/p')
number=$(readelf -W --dyn-syms root/usr/lib/libt.so.1 | sed -n 's/^ *\([0-9]*\):.* f$/\1/p')
# The third byte of the offset of its name.
flip root/usr/lib/libt.so.1 $((0x$table + 24 * number + 2))
tar -cf t.tar -C root .
exits 2 symgate needs app --against t.tar
says 't.tar:usr/lib/libt.so.1'
