# A wildcard leads into a folder that cannot be read. The library there must not be passed over.
# needs: setpriv
OUT=build/one/libt.so build f
mkdir -p build/two build/one/logs
symgate init build/one/libt.so
sed -i 's|build/one/libt.so|build/*/libt.so|' symgate.yaml

# Permissions do not bind root until it gives up these capabilities.
as_user() {
    if [ "$(id -u)" = 0 ]; then set -- setpriv --bounding-set=-dac_override,-dac_read_search "$@"; fi
    "$@"
}
trap 'chmod -R u+rwx build' EXIT

chmod 0 build/one/logs
exits 0 as_user symgate check
chmod 0 build/two
exits 2 as_user symgate check
says 'build/two: cannot read it'
