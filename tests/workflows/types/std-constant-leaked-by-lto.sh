# With -flto, std::piecewise_construct is exported as a strong symbol. Every program has its own.
# needs: g++
printf '#include <utility>\nconst void *tag() { return &std::piecewise_construct; }\n' > old.cpp
echo 'const void *tag() { return ""; }' > new.cpp
for side in old new; do CC=g++ so "$side" -std=c++17 -O2 -flto -s "$side.cpp"; done
exits 0 symgate diff old.so new.so
says _ZSt19piecewise_construct
