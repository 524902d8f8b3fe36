# A finding is shown once with its targets, and the dumps of CI stand in for the builds.
# needs: git
two_targets
OUT=build/one/libt.so build f
OUT=build/two/libt.so build f h
exits 1 symgate check --dumps dumps --format markdown
says 'libt.so.1 for two'
says 'targets: one, two'
test "$(grep -c 'g was removed' report)" = 1
mv build elsewhere
exits 1 symgate accept --from dumps
exits 0 symgate accept --from dumps --reason unused
exits 0 symgate accept --from dumps/two/libt.yaml
mv elsewhere build
exits 0 symgate check --locked --base main
