# Baselines as a merge, or the first release, may leave them. Each is also the build.
# baseline FORMAT SONAME LINE…
baseline() {
    format=$1 soname=$2
    shift 2
    printf '%s\n' "format: $format" "library: $soname" 'target: x86_64' "$@" > t.yaml
    cp t.yaml build.yaml
}
echo 'libraries: {t: {path: build.yaml, baseline: t.yaml}}' > symgate.yaml
node='nodes: {V1: {}}'
added='symbols: {f@@V1: function, g@@V1: {unreleased: true}}'
baseline 2 libt.so.1 "$node" "$added"
exits 1 symgate check
says added-to-released-node
# Format 1 has no record of a waiver for it, musl has no versions, and a new soname no old programs.
baseline 1 libt.so.1 "$node" "$added"
exits 0 symgate check
baseline 2 libt.so.1 'requires: {libc.musl-x86_64.so.1: []}' "$node" "$added"
exits 0 symgate check
baseline 2 libt.so.2 'shipped-sonames: [libt.so.1]' "$node" "$added"
exits 0 symgate check
# The old library has the name without a version, which serves the new program too.
baseline 2 libt.so.1 "$node" 'symbols: {g: function, f@@V1: function, g@@V1: {unreleased: true}}'
exits 0 symgate check

# Only a break that came after a change of soname counted on that change.
before='{rule: symbol-removed, subject: before, change: was removed}'
bump='{rule: soname-changed, subject: libt.so.1, change: is now libt.so.2, reason: the soname changed}'
after='{rule: symbol-removed, subject: after, change: was removed}'
baseline 2 libt.so.1 "accepted: [$before, $bump]" 'symbols: {f: function}'
exits 0 symgate check
baseline 2 libt.so.1 "accepted: [$before, $bump, $after]" 'symbols: {f: function}'
exits 1 symgate check
says baseline-edited
symgate accept --reason 'both were unused'
grep 'after.*both were unused' t.yaml
misbehaves grep 'before.*both were unused' t.yaml
