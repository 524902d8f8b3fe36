# The Action's installer, with a stand-in for a release's files on loopback, and one for cargo.
# needs: curl python3 bash
top=$PWD
python3 -u -m http.server --bind 127.0.0.1 0 > server 2>&1 &
trap 'kill $!' EXIT
name=symgate-1.0.0-x86_64-unknown-linux-gnu
mkdir -p v1.0.0 "$name" checkout tools
printf '#!/bin/sh\necho released\n' > "$name/symgate"
chmod +x "$name/symgate"
tar -czf "v1.0.0/$name.tar.gz" "$name"
(cd v1.0.0 || exit; sha256sum ./*.tar.gz | sed 's|\./||' > SHA256SUMS)
cat > tools/cargo << 'END'
#!/bin/sh
echo "$PWD" >> "$CALLS"
mkdir -p "$6/bin" "$8"
printf '#!/bin/sh\necho "built $*"\n' > "$6/bin/symgate"
chmod +x "$6/bin/symgate"
END
chmod +x tools/cargo
until grep -q port server; do kill -0 $!; sleep 0.1; done
RELEASES=http://127.0.0.1:$(sed -n 's/.* port \([0-9]*\) .*/\1/p' server)
export RELEASES RELEASE=v1.0.0 RUNNER_TOOL_CACHE="$top/cache" GITHUB_PATH="$top/path" CALLS="$top/calls"
export no_proxy=127.0.0.1
cd checkout || exit
without_symgate() { env PATH="$top/tools:/usr/bin:/bin" "$@"; }
installed() { "$(tail -n 1 "$GITHUB_PATH")/symgate"; }

exits 0 without_symgate "$REPO/action/install" download
test "$(installed)" = released
exits 1 without_symgate SHA256=0123 "$REPO/action/install" download
says 'and not 0123'

# An archive that was changed is a failure, and no reason to build.
rm "$GITHUB_PATH"
echo more >> "../v1.0.0/$name.tar.gz"
exits 1 without_symgate "$REPO/action/install" download
says checksum
test ! -e "$GITHUB_PATH"

# A branch has no release, and a release may lack this machine.
sed -i s/x86_64/s390x/ ../v1.0.0/SHA256SUMS
for release in main v1.0.0 ''; do
    exits 0 without_symgate RELEASE=$release "$REPO/action/install" download
    says key=symgate-x86_64
    lacks folder=
done
cache=$(sed -n 's/^cache=//p' report)
for _ in 1 2; do exits 0 without_symgate "$REPO/action/install" build; done
says "folder=$cache/bin"
test "$(installed)" = 'built '
exits 0 without_symgate "$REPO/action/pre-commit" --locked
says 'built check --locked'
test "$(wc -l < "$CALLS")" = 1
misbehaves grep checkout "$CALLS"
test "$(ls)" = report

# One that is installed is taken as it is.
exits 0 "$REPO/action/install" download
says "folder=$(dirname "$(command -v symgate)")"
