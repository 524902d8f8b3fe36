# Under libc++, -fvisibility=hidden hides the type information of an exception, and handlers miss it.
# needs: clang++ libc++
echo 'struct Fault { int code; }; __attribute__((visibility("default"))) void risky();' > lib.h
printf '#include "lib.h"\nvoid risky() { throw Fault{7}; }\n' > lib.cpp
printf '#include "lib.h"\nint main() { try { risky(); } catch (Fault &) {} }\n' > app.cpp
export CC=clang++ LD_LIBRARY_PATH=.
so old -stdlib=libc++ lib.cpp
so new -stdlib=libc++ -fvisibility=hidden lib.cpp
clang++ -stdlib=libc++ app.cpp old.so -o app
cp old.so libt.so.1
./app
cp new.so libt.so.1
misbehaves ./app
exits 1 symgate diff old.so new.so
says 'typeinfo for Fault is no longer shared'

# libstdc++ goes by the name.
so old lib.cpp
so new -fvisibility=hidden lib.cpp
exits 0 symgate diff old.so new.so
