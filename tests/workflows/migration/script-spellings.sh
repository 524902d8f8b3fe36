# ld reads the language in any case, and spells the type of nullptr in its own way.
# needs: c++
echo 'namespace n { int f(int) { return 1; } int g(decltype(nullptr)) { return 2; } }' > t.cc
echo 'V1 { global: extern "c++" { "n::f(int)"; n::g?decltype*; }; local: *; };' > t.map
CC=c++ library new t.cc -Wl,--version-script=t.map
exits 0 symgate lint new/libt.so.1 --version-script t.map
lacks script-name-missing
