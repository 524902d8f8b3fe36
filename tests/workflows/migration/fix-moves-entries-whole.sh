# `lint --fix` moves an entry with its language and its comment, and leaves a script that links.
# needs: c++
echo 'extern "C" int t_a() { return 0; }' > old.cc
cp old.cc new.cc
echo 'struct T { T(); }; T::T() {} extern "C" int t_new() { return 0; }' >> new.cc
link_side() { c++ -shared -fPIC "$1.cc" -Wl,-soname,libt.so.1,--version-script="$1.map" -o "$1.so"; }
echo 'T_1.0 { global: t_a; local: *; };' > old.map
link_side old

# fixes STATUS LINES [MORE]: the lines stand in the node that has shipped.
fixes() {
    printf 'T_1.0 {\n  global:\n    t_a;\n%b\n  local:\n    *;\n};\n%b' "$2" "${3:-}" > new.map
    link_side new
    exits "$1" symgate lint new.so --version-script new.map --baseline old.so --fix
    link_side new
    if [ "$1" = 0 ]; then exits 0 symgate diff old.so new.so; fi
}
fixes 0 '    extern "C" { t_new; };'
fixes 0 '    extern "C++" {\n      "T::T()"\n    };'
test "$(nm -D new.so | grep -c '_ZN1TC.*@@T_1.1')" = 2
fixes 0 '    t_new /* why */ ; # arm64 introduced=30'
sed '1,/T_1.1/d' new.map | grep -F 't_new /* why */ ; # arm64 introduced=30'
fixes 0 '    t_new;' 'T_1.1 {\n    t_other; # x86\n} T_1.0;\n'
grep 't_other; # x86' new.map
fixes 0 '    t_new;' 'T_1.1 { extern "C++" { other }; } T_1.0;\n'
fixes 2 '#ifdef HAVE_NEW\n    t_new;\n#endif'
says 'stands under an #if'
fixes 0 '    /* Do not use #ifdef here. */\n    t_new;'

# A destructor that becomes virtual gains a variant, and its others have shipped.
echo 'struct T { ~T(); }; T::~T() {}' > old.cc
sed 's/~T();/virtual &/' old.cc > new.cc
echo 'T_1.0 { global: extern "C++" { "T::~T()"; }; local: *; };' > old.map
link_side old
fixes 2 '    extern "C++" { "T::~T()"; };'
says 'which must stay'
