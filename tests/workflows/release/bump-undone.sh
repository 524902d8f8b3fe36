# A new soname and its break are both taken back, which leaves nothing to announce.
# needs: git
project f g
SONAME=libt.so.2 build f
symgate accept
build f g
symgate accept --reason undone
exits 0 symgate check --locked --base main
exits 0 symgate release 1.0.1 --dry-run
lacks 'was removed'
build f
exits 1 symgate check
