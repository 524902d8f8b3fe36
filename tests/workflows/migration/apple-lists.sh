# An export list and stubs have the underscore that a dylib's names are shown without.
# needs: clang lld llvm-ifs-14
code='int t_open(void) { return 1; } int t_close(void) { return 0; } int t_x_1;'
printf '# public\n_t_open\n_t_close\n_t_x_*\n' > t.exp
dylib old libt.dylib "$code" -exported_symbols_list t.exp -compatibility_version 1.10
dylib new libt.dylib "${code#*\}}" -compatibility_version 1.10
cat > v4.tbd <<'END'
--- !tapi-tbd
tbd-version: 4
targets: [ arm64-macos, arm64-maccatalyst ]
install-name: '@rpath/libt.dylib'
compatibility-version: 1.10
exports:
  - targets: [ arm64-macos ]
    symbols: [ _t_open,
               _t_close ]
  - targets: [ arm64-maccatalyst ]
    symbols: [ _t_x_1 ]
...
END
cat > v5.tbd <<'END'
{
  "main_library": {
    "target_info": [{"target": "arm64-macos", "min_deployment": "11"}],
    "install_names": [{"name": "@rpath/libt.dylib"}],
    "compatibility_versions": [{"version": "1.10"}],
    "exported_symbols": [{"data": {"global": ["_t_x_1"]}, "text": {"global": ["_t_open", "_t_close"]}}]
  },
  "tapi_tbd_version": 5
}
END
for list in t.exp v4.tbd v5.tbd; do
    exits 0 symgate diff $list old/libt.dylib
    says 'verdict: unchanged'
    exits 1 symgate diff $list new/libt.dylib
    says '- t_open'
done
sed '$d' v4.tbd > cut.tbd
exits 3 symgate dump --format list cut.tbd

cat > t.ifs <<'END'
--- !ifs-v1
IfsVersion: 3.0
SoName: libt.dylib
Target: arm64-apple-macos
Symbols:
  - { Name: _t_open, Type: Func }
  - { Name: _t_close, Type: Func, Weak: true }
...
END
llvm-ifs-14 --output-format=TBD --output=v3.tbd t.ifs
exits 0 symgate dump v3.tbd
says 'target: aarch64-apple'
says 't_close: {binding: weak}'
