# A source file is left out of the link, so that the release imports what it used to define.
two_functions
echo 'int helper(void); int f(void) { return helper(); } int g(void) { return 2; }' > new.c
library old two.c
library new new.c
cc app.c old/libt.so.1 -o app
misbehaves env LD_LIBRARY_PATH=new ./app
symgate dump old/libt.so.1 > old.yaml
exits 1 symgate diff old.yaml new/libt.so.1
says 'breaking[import-unresolved]'
says helper
