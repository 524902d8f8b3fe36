# Programs still load a library through a link with its old soname, also where two became one.
OUT=old/libt.so.0 SONAME=libt.so.0 build f
OUT=old/libu.so.1 SONAME=libu.so.1 build u
OUT=new/libt.so.1 build f u
ln -s libt.so.1 new/libt.so.0
ln -s libt.so.1 new/libu.so.1
program one old/libt.so.0 f
program two old/libu.so.1 u
LD_LIBRARY_PATH=new ./one
LD_LIBRARY_PATH=new ./two
exits 0 symgate diff old new
says 'warning[soname-kept-as-link]'
lacks library-added
OUT=new/libv.so.1 SONAME=libv.so.1 build v
exits 0 symgate diff old/libu.so.1 new

OUT=new/libt.so.1 build f
LD_LIBRARY_PATH=new misbehaves ./two
exits 1 symgate diff old new
says '- u'
