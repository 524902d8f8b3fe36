# Without a build system that says what it installs, `init` guesses, and says that it did.
exits 2 symgate init
says 'found no shared library'
sources
make_it() { cc -O2 -fPIC -shared src/t.c -o libt.so.1.0 -Wl,-soname,libt.so.1,--version-script=src/t.map; }
make_it
cc -fPIC -shared tests/fake.c -o tests/libfake.so

# Any header that names an export may be public.
exits 0 symgate init
says 'library: libt.so.*'
says 'headers: src/t.h, src/util.h, guessed since they name exports'
says 'left out: tests/libfake.so'
exits 2 symgate init
says 'exists already'
exits 0 symgate init --force --api src/t.h
grep -x 'api: \[src/t.h\]' symgate.yaml

# Two builds of one library are not chosen between.
mkdir old
cp libt.so.1.0 old
exits 2 symgate init --force
says 'libt.so.1.0 and old/libt.so.1.0 are builds of one library'
rm -r old

# A script that `check` would fail on is left out.
sed -i 's/t_close;/t_close; t_windows;/' src/t.map
exits 0 symgate init --force
says 'src/t.map is left out'
exits 0 symgate check
sed -i 's/ t_windows;//' src/t.map

# shellcheck disable=SC2016
printf 'H = src/t.h\ninstall:\n\tinstall -m 644 $(H) $(PREFIX)/include\n' > Makefile
exits 0 symgate init --force
says "headers: src/t.h, which the makefile's install commands name"
guards make_it
