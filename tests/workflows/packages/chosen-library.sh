# --library holds for a folder of one library too, but not for a file.
for side in both one; do OUT=$side/liba.so.1 SONAME=liba.so.1 build f; done
OUT=both/libb.so.1 SONAME=libb.so.1 build f
exits 1 symgate diff both one --library libb.so.1
says library-removed
exits 2 symgate diff one one --library libb.so.1
says 'it has no library libb.so.1'
exits 2 symgate diff one both --library libb.so.1
exits 0 symgate diff both one --library liba.so.1
exits 0 symgate diff both one/liba.so.1 --library libb.so.1 --drop-in
exits 0 symgate diff one/liba.so.1 both --library libb.so.1 --drop-in
