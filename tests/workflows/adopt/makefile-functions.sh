# The install rule names its headers through functions, and its folder in another file.
sources
echo '#define T_ERROR 5' > src/codes.h
echo 'DESTINATION = /usr/include' > config.mk
cat > Makefile << 'END'
include config.mk
MODULES = t.c codes.c
install:
	cp $(addprefix src/,$(MODULES:.c=.h)) $(DESTINATION)
	cp -r more $(DESTINATION)
END
mkdir more
echo '#define T_MORE 6' > more/more.h
library . src/t.c
exits 0 symgate init
says 'more, src/codes.h, src/t.h, which the makefile'
