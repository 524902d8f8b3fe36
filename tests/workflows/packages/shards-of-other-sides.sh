# Shards do not join if they read OLD with other options, or other bytes came through a pipe.
OUT=old.so build f
OUT=new.so build f g
mkdir libs
symgate diff old.so new.so --shard 1/2 --format json > 1.json
symgate diff old.so new.so --old-lib-dir libs --shard 2/2 --format json > 2.json
exits 2 symgate join 1.json 2.json
says 'other inputs'
symgate diff - new.so --shard 1/2 --format json < old.so > 1.json
symgate diff - new.so --shard 2/2 --format json < old.so > 2.json
exits 0 symgate join 1.json 2.json
# shellcheck disable=SC2094
symgate diff - new.so --shard 2/2 --format json < new.so > 2.json
exits 2 symgate join 1.json 2.json
