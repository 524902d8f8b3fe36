# Automake knows only of a header without exports, and a rule of the project's own installs the rest.
sources
mv src/util.h src/internal.h
sed -i s/util.h/internal.h/ src/t.c
mkdir .libs
cc -fPIC -shared src/t.c -o .libs/libt.so
echo '#define T_OLD 1' > old.h
touch config.status configure
printf 'includedir = /usr/include\ninclude_HEADERS = old.h\n' > Makefile
exits 0 symgate init
says 'headers: src/t.h, old.h, guessed'
sed -i 's/T_MODE 4/T_MODE 5/' src/t.h
exits 1 symgate check
says constant-changed
