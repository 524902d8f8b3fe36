# A vtable and a constant reach a program that imports neither.
# needs: c++
mkdir old new
echo 'struct Pump { virtual int rate(); }; Pump *make();' > old/p.h
echo 'struct Pump { virtual int prime(); virtual int rate(); }; Pump *make();' > new/p.h
printf '#include "p.h"\nint Pump::rate() { return 0; }\nPump *make() { return new Pump; }\n' > p.cpp
c++ -s -Iold -shared -fPIC -Wl,-soname,libp.so.1 p.cpp -o old/libp.so.1
echo 'int Pump::prime() { return 9; }' >> p.cpp
c++ -s -Inew -shared -fPIC -Wl,-soname,libp.so.1 p.cpp -o new/libp.so.1
printf '#include "p.h"\nint main() { return make()->rate(); }\n' > app.cpp
c++ -Iold app.cpp old/libp.so.1 -o app
LD_LIBRARY_PATH=old ./app
LD_LIBRARY_PATH=new misbehaves ./app
exits 1 symgate diff old new --only-used --used-by app

build f
program app build/libt.so f
printf '#define T_MODE %s\nint f(void);\n' 1 > old.h
printf '#define T_MODE %s\nint f(void);\n' 2 > new.h
exits 1 symgate diff build build --old-api old.h --new-api new.h --only-used --used-by app
says T_MODE
