# The right debug file holds only symbols, since the library was built without -g. It was found.
# needs: objcopy strip
echo 'int dial(int n) { return n + 1; }' > dial.c
so dial -g0 -Wl,--build-id dial.c
mkdir debug
objcopy --only-keep-debug dial.so debug/dial.debug
strip dial.so
objcopy --add-gnu-debuglink=debug/dial.debug dial.so
exits 0 symgate diff dial.so dial.so --debug debug
says 'has a debug file without debug info: build with -g'
lacks 'not found'
lacks 'pass --debug'
