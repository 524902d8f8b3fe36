# -lm is dropped. That breaks programs, unless another needed library brings libm along.
echo 'double cos(double); double wave(double x) { return cos(x); }' > wave.c
echo 'double wave(double); int main(void) { return wave(0) != 1; }' > app.c
library old wave.c -lm
library new wave.c
cc app.c old/libt.so.1 -o app
misbehaves env LD_LIBRARY_PATH=new ./app
exits 1 symgate diff old/libt.so.1 new/libt.so.1
says 'breaking[import-unresolved]'

mkdir indirect
echo 'double sin(double); double other(double x) { return sin(x); }' > other.c
cc -shared -fPIC other.c -lm -Wl,-soname,libother.so -o indirect/libother.so
library indirect wave.c -Wl,--no-as-needed indirect/libother.so
LD_LIBRARY_PATH=indirect ./app
exits 0 symgate diff old/libt.so.1 indirect/libt.so.1
lacks import-unresolved
