lib_LTLIBRARIES = libtide.la
include_HEADERS = include/tide.h
libtide_la_SOURCES = tide.c
libtide_la_CPPFLAGS = -I$(srcdir)/include
libtide_la_LDFLAGS = -version-info 2 -Wl,--version-script=$(srcdir)/tide.map
EXTRA_libtide_la_DEPENDENCIES = tide.map
EXTRA_DIST = tide.map

.PHONY: abi-check
abi-check: libtide.la
	symgate check --config $(top_srcdir)/symgate.yaml
