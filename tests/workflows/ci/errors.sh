# An error replaces every report, and hides no other library.
build f g
OUT=build/liba.so SONAME=liba.so.1 build f
symgate init build
symgate check --report junit=abi.xml
rm build/liba.so
build f
exits 2 symgate check --report junit=abi.xml
says 'symbol-removed'
grep 'no such file' abi.xml
echo 'libraries: 1' > symgate.yaml
exits 2 symgate check --report text=abi.xml
grep '^error: symgate.yaml' abi.xml
exits 2 symgate check --deny no-such-rule --report text=abi.xml --report=markdown=abi.md
grep no-such-rule abi.xml
grep 'no.*such.*rule' abi.md
