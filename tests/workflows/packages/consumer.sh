# Whoever only uses a library is not stopped by how it is versioned, but is by a break.
echo 'V1 { global: *; };' > t.map
export MAP=t.map
OUT=old.so build f
OUT=new.so build f g
exits 1 symgate diff old.so new.so
exits 0 symgate diff old.so new.so --consumer
says 'warning[added-to-released-node]'
exits 1 symgate diff old.so new.so --consumer --deny added-to-released-node
exits 1 symgate diff new.so old.so --consumer
