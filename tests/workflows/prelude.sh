# The functions of every workflow. `so` and `commit` come from tests/support/sandbox.rs.

# exits STATUS COMMAND…: runs the command, and keeps both its outputs in the file `report`.
exits() {
    expected=$1
    shift
    status=0
    "$@" > report 2>&1 || status=$?
    cat report
    [ "$status" = "$expected" ] || fail "the status is $status, not $expected: $*"
}

# says TEXT, lacks TEXT: about the last report.
says() { grep -qF -- "$1" report || fail "the report lacks: $1"; }
lacks() { if grep -qF -- "$1" report; then fail "the report has: $1"; fi; }

# misbehaves COMMAND…: the program fails, which proves the break.
misbehaves() { if "$@" 2> /dev/null; then fail "it still works: $*"; fi; }

fail() {
    echo "$1" >&2
    exit 1
}

# library FOLDER ARGUMENT…: builds FOLDER/libt.so.1, under the name by which programs load it.
library() {
    folder=$1
    shift
    mkdir -p "$folder"
    ${CC:-cc} -g -O1 -w -fPIC -shared -Wl,-soname,libt.so.1 -o "$folder/libt.so.1" "$@"
}

# two_functions: writes two.c, a program app.c that calls both, and open.c, which opens its argument.
two_functions() {
    echo 'int f(void) { return 1; } int g(void) { return 2; }' > two.c
    echo 'int f(void), g(void); int main(void) { return f() + g() != 3; }' > app.c
    printf '#include <dlfcn.h>\nint main(int n, char **v) { return !dlopen(v[1], RTLD_NOW); }\n' > open.c
}

# dylib FOLDER NAME SOURCE ARGUMENT…: builds FOLDER/NAME for the macOS of $MINIMUM, or else for 11.
dylib() {
    folder=$1 name=$2
    mkdir -p "$folder"
    echo "$3" | clang --target=arm64-apple-macos11 -xc -c - -o dylib.o
    shift 3
    "$(clang -print-prog-name=ld64.lld)" -dylib -arch arm64 -install_name "@rpath/$name" \
        -platform_version macos "${MINIMUM:-11.0}" 14.0 dylib.o -o "$folder/$name" "$@"
}

# dll FOLDER EXPORTS: builds FOLDER/t.def with these lines, and from it and two.c, FOLDER/t.dll.
dll() {
    mkdir "$1"
    printf 'LIBRARY t.dll\nEXPORTS\n%b\n' "$2" > "$1/t.def"
    clang --target=x86_64-pc-windows-msvc -c two.c -o two.obj
    lld-link /dll /noentry /nodefaultlib "/def:$1/t.def" two.obj "/out:$1/t.dll"
}
