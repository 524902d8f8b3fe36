# `init` without arguments takes from Automake's makefiles what they install, in and out of the tree.
# needs: autoreconf automake libtoolize make
mkdir inside
cd inside || exit
sources
cat > configure.ac << 'END'
AC_INIT([t], [1.0])
AM_INIT_AUTOMAKE([foreign])
LT_INIT([disable-static])
AM_CONDITIONAL([MORE], [false])
AC_CONFIG_FILES([Makefile src/Makefile])
AC_OUTPUT
END
echo 'SUBDIRS = src' > Makefile.am
cat > src/Makefile.am << 'END'
lib_LTLIBRARIES = libt.la
libt_la_SOURCES = t.c
libt_la_LDFLAGS = -version-info 1 -Wl,--version-script=$(srcdir)/t.map
public = $(srcdir)/t*.h
include_HEADERS = $(public)
if MORE
include_HEADERS += util.h
endif
END
autoreconf --install
cp -a . ../outside
./configure CFLAGS=-O2
make
exits 0 symgate init
says 'library: src/.libs/libt.so'
says 'headers: src/t.h, which the build installs'
says 'version script: src/t.map'
guards make

cd ../outside || exit
mkdir ../elsewhere
ln -s ../elsewhere objects
(cd ../elsewhere || exit; ../outside/configure --disable-nls; make)
exits 0 symgate init --ci github
says 'library: objects/src/.libs/libt.so'
says 'headers: src/t.h, which the build installs'
grep -F 'configure --disable-nls' .github/workflows/abi.yml
guards make -C objects
