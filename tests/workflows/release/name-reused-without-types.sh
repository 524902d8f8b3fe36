# Without types, a name is reused if a function returns as a variable, or the other way round.
from_source() {
    echo "int f(void) { return 0; } $1" | cc -xc -fPIC -shared - -o libt.so -Wl,-soname,libt.so.1 ${2:+"$2"}
}
# removed SOURCE: a project that has shipped this `g`, and then removed it.
removed() {
    from_source "$1"
    symgate init --force libt.so
    symgate release 1.0
    from_source ''
    symgate accept --reason unused
}
# returns STATUS SOURCE [FLAG]
returns() {
    from_source "$2" "${3:-}"
    exits "$1" symgate check
    if [ "$1" = 1 ]; then says name-reused; fi
}
removed 'int g(void) { return 0; }'
returns 1 'int g = 1;'
returns 0 'int g(void) { return 1; }'
returns 0 'static void *pick(void) { return f; } int g(void) __attribute__((ifunc("pick")));'
# A reference without a version binds to the default one.
echo 'V1 { g; };' > t.map
returns 1 'int g = 1;' -Wl,--version-script=t.map
removed 'int g = 1;'
returns 1 'int g(void) { return 0; }'
returns 0 'int g = 2;'
