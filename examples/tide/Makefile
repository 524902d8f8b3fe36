build/libtide.so: tide.c include/tide.h tide.map
	mkdir -p build
	$(CC) -g $(CFLAGS) -fPIC -shared -Iinclude tide.c -o $@ \
	    -Wl,-soname,libtide.so.2 -Wl,--version-script=tide.map

.PHONY: abi-check
abi-check: build/libtide.so
	symgate check
