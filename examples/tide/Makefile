OUT = build

$(OUT)/libtide.so: tide.c include/tide.h tide.map
	mkdir -p $(OUT)
	$(CC) -g $(CFLAGS) -fPIC -shared -Iinclude tide.c -o $@ \
	    -Wl,-soname,libtide.so.2 -Wl,--version-script=tide.map

.PHONY: abi-check
abi-check: $(OUT)/libtide.so
	symgate check
