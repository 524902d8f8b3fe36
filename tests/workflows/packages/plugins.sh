# A plugin is opened by its path, so its soname does not count, and its removal only warns.
OUT=old/usr/lib/libt.so.1 build f
cp -r old new
OUT=old/usr/lib/t/gone.so SONAME=plugin.so build entry
OUT=old/usr/lib/t/kept.so SONAME=plugin.so build entry other
OUT=new/usr/lib/t/kept.so SONAME=kept.so build entry other
OUT=old/py/fast.cpython-311-x86_64-linux-gnu.so SONAME=a build init
OUT=new/py/fast.cpython-313-x86_64-linux-gnu.so SONAME=b build init
exits 0 symgate diff old new
says 'warning[plugin-removed]'
says '(plugin)'
lacks soname-changed
lacks library-added
echo 'int host(void); int entry(void) { return host(); } int other(void) { return 0; }' > kept.c
cc -g -shared -fPIC kept.c -o new/usr/lib/t/kept.so
exits 0 symgate diff old new
says host-symbol-needed
OUT=new/usr/lib/t/kept.so build entry
exits 1 symgate diff old new
says '- other'
