# A program that takes the same name from another library is not hurt.
OUT=old/libt.so.1 build f g
OUT=new/libt.so.1 build f
OUT=other/libu.so.1 SONAME=libu.so.1 build g
program stranger other/libu.so.1 g
program user old/libt.so.1 f
exits 0 symgate diff old new --only-used --used-by stranger user
lacks 'used by'
lacks warning
exits 0 symgate diff old new --only-used --used-by stranger
says 'none of the given programs links this library'
says 'warning[setting-unused]'
