# abidw's XML of a C++ library raises nothing against it, and shows a virtual function that moves.
# needs: abidw c++
cat > t.h <<'END'
#include <string>
#include <vector>
namespace n {
struct Item { int a; };
struct Shared { int v; };
struct Base { virtual ~Base(); virtual int one() const; virtual int two(); std::vector<Item> items; };
struct Leaf : Base, virtual Shared { int two() override; int Leaf::*field; enum class Mode : char { A } mode; };
inline int helper(int x) { return x; }
std::string name(Leaf &, decltype(nullptr));
}
END
cat > t.cc <<'END'
#include "t.h"
n::Base::~Base() {}
int n::Base::one() const { return helper(1); }
int n::Base::two() { return 2; }
int n::Leaf::two() { return 3; }
std::string n::name(Leaf &, decltype(nullptr)) { return "leaf"; }
END
CC=c++ library old t.cc
abidw old/libt.so.1 > t.abi
exits 0 symgate diff t.abi old/libt.so.1
says 'verdict: unchanged'
exits 0 symgate diff old/libt.so.1 t.abi
says 'verdict: unchanged'
sed -i 's/virtual int one() const; virtual int two();/virtual int two(); virtual int one() const;/' t.h
CC=c++ library new t.cc
exits 1 symgate diff t.abi new/libt.so.1
says vtable-changed
