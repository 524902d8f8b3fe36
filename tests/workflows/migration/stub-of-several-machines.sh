# A stub has the exports of macOS and Mac Catalyst, for two machines.
cat > old.tbd << 'END'
--- !tapi-tbd
tbd-version: 4
targets: [ x86_64-macos, x86_64-maccatalyst, arm64-macos ]
install-name: /usr/lib/libt.dylib
exports:
  - targets: [ x86_64-macos, x86_64-maccatalyst, arm64-macos ]
    symbols: [ _f, _t_x ]
  - targets: [ x86_64-maccatalyst ]
    symbols: [ _gone ]
...
END
sed 's/_gone//' old.tbd > new.tbd
exits 1 symgate diff old.tbd new.tbd
says '- gone'
exits 1 symgate diff old.tbd new.tbd --arch amd64
exits 0 symgate diff old.tbd new.tbd --arch arm64
exits 2 symgate diff old.tbd new.tbd --arch s390x

for wildcard in '_t_?' '_t_[xy]' '*t_*'; do
    printf '%s\n_f\n' "$wildcard" > t.exp
    exits 0 symgate diff t.exp new.tbd
    lacks 'export added'
done
echo _gone >> t.exp
exits 1 symgate diff t.exp old.tbd
