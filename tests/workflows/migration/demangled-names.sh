# A script that spells C++ names as GNU's demangler does agrees with its own library.
# needs: c++
cat > t.cc << 'END'
void turn(_Complex double) {}
struct X { template <class U> X(U); };
template <class U> X::X(U) {}
template X::X(long);
template <class... A> void pack(A &&...) {}
template void pack<int, char &>(int &&, char &);
END
cat > t.map << 'END'
V1 { global: extern "C++" {
  "turn(double _Complex)"; "X::X<long>(long)"; "void pack<int, char&>(int&&, char&)";
}; local: *; };
END
c++ -shared -fPIC t.cc -Wl,--version-script=t.map -o t.so
test "$(nm -D t.so | grep -c @@V1)" -ge 4
exits 0 symgate diff t.map t.so
exits 0 symgate lint t.so --version-script t.map
