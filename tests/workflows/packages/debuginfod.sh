# Debug files that are missing are asked of a server, but only on request.
# needs: debuginfod debuginfod-find curl python3 objcopy
mkdir served
echo 'int f(struct s *p) { return 0; }' > t.c
for side in old new unknown; do
    echo "struct s { int a; char ${side}[$(printf %s $side | cksum | cut -c1-2)]; };" > t.h
    library $side -include t.h t.c -Wl,--build-id
    [ $side = unknown ] || objcopy --only-keep-debug $side/libt.so.1 served/$side.debug
    objcopy --strip-debug $side/libt.so.1
done
port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
DEBUGINFOD_URLS='' debuginfod -F -d :memory: -p "$port" served > server.log 2>&1 &
server=$!
trap 'kill $server 2> /dev/null || true' EXIT
export DEBUGINFOD_URLS="http://127.0.0.1:$port" DEBUGINFOD_CACHE_PATH="$PWD/cache"
for _ in $(seq 100); do
    if curl -s "$DEBUGINFOD_URLS/metrics" | grep -q '^found_debuginfo_total.* 2$'; then break; fi
    sleep 0.2
done

exits 0 symgate diff old new
says 'not seen: types'
exits 1 symgate diff old new --debuginfod
says 'struct s changed layout'
exits 0 symgate diff unknown unknown --debuginfod
says 'not seen: types'

kill $server
wait $server || true
rm -r cache
exits 2 symgate diff old new --debuginfod
says 'debuginfod-find failed'
exits 2 env DEBUGINFOD_URLS= symgate diff old new --debuginfod
says 'set DEBUGINFOD_URLS'
