# A checksum is verified, and a refusal gives the true cause.
# needs: zstd gzip
OUT=tree/libt.so.1 build f
tar -C tree -cf - . | zstd -q --check > good.tar.zst
cp good.tar.zst bad.tar.zst
flip bad.tar.zst $(($(wc -c < bad.tar.zst) - 1))
exits 2 symgate diff bad.tar.zst good.tar.zst
says 'do not match their checksum'
gzip < tree/libt.so.1 > libt.so.gz
exits 2 symgate dump libt.so.gz
says 'it holds no tar archive'
lacks damaged
