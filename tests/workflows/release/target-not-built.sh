# A release ships on the targets that this machine did not build, too.
# needs: git
two_targets
for target in one two; do OUT=build/$target/libt.so build f g h; done
symgate accept
rm -r build/two
exits 0 symgate release 1.0
says 'not checked for two'
OUT=build/two/libt.so build f g
exits 1 symgate check --target two
