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

# musl_program: switches to musl, builds old/libt.so.1 of two.c, hello.c and old.map, and shows that
# the program `app` runs on it. hello.c makes a library need musl.
musl_program() {
    two_functions
    export CC=musl-gcc
    echo 'int puts(const char *); void hello(void) { puts("hello"); }' > hello.c
    echo 'V1 { global: f; g; local: *; };' > old.map
    library old two.c hello.c -Wl,--version-script=old.map
    musl-gcc app.c old/libt.so.1 -o app
    LD_LIBRARY_PATH=old ./app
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

# build NAME…: builds $OUT, or else build/libt.so, with a function of each name. $SONAME and the
# version script $MAP are optional.
build() {
    mkdir -p "$(dirname "${OUT:-build/libt.so}")"
    printf 'int %s(void) { return 0; }\n' "$@" | cc -xc -g -fPIC -shared - -o "${OUT:-build/libt.so}" \
        -Wl,-soname,"${SONAME:-libt.so.1}" ${MAP:+"-Wl,--version-script=$MAP"}
}

# repository: makes this folder one, on the branch main.
repository() {
    git init -q -b main
    git config user.name test
    git config user.email test@example.org
    printf 'build\nreport\n' > .gitignore
}

# project NAME…: a repository that has released these functions as 1.0.
project() {
    repository
    build "$@"
    symgate init build/libt.so
    symgate release 1.0
    commit
}

# two_targets: a project whose targets `one` and `two` have the functions f and g.
two_targets() {
    repository
    for target in one two; do OUT=build/$target/libt.so build f g; done
    symgate init 'build/{target}/libt.so'
    commit
}

# merge_driver: lets git merge baselines with symgate.
merge_driver() {
    echo 'baselines/**/*.yaml merge=symgate' > .git/info/attributes
    git config merge.symgate.driver 'symgate merge %O %A %B'
}

# deb FOLDER TREE FIELD…: packs TREE as FOLDER/TREE.deb, with these lines in its control file.
deb() {
    folder=$1 tree=$2
    shift 2
    mkdir -p "$folder" "$tree/DEBIAN"
    printf '%s\n' "Package: $tree" 'Version: 1' 'Architecture: all' 'Maintainer: none' \
        'Description: none' "$@" > "$tree/DEBIAN/control"
    dpkg-deb -Zgzip -b "$tree" "$folder/$tree.deb" > /dev/null
    rm -r "$tree"
}

# program NAME LIBRARY FUNCTION: builds NAME, which links LIBRARY and calls its FUNCTION.
program() {
    mkdir -p "$(dirname "$1")"
    echo "int $3(void); int main(void) { return $3(); }" | cc -xc - -xnone "$2" -o "$1"
}

# flip FILE OFFSET: damages one byte.
flip() {
    byte=$(od -An -tu1 -j "$2" -N1 "$1")
    printf '%b' "\\0$(printf %o $((byte ^ 1)))" | dd of="$1" bs=1 seek="$2" conv=notrunc 2> /dev/null
}

# sources: a library in src/, with a public header, a private one and a version script, and a test.
sources() {
    mkdir -p src tests
    printf '#define T_MODE 4\nstruct t_box { int a; };\nint t_open(struct t_box *);\nint t_close(void);\n' > src/t.h
    printf '#define T_SECRET 1\nint t_helper(void);\n' > src/util.h
    cat > src/t.c << 'END'
#include "t.h"
#include "util.h"
int t_helper(void) { return T_SECRET; }
int t_open(struct t_box *box) { return box->a + T_MODE; }
int t_close(void) { return 0; }
END
    echo 'T_1 { global: t_open; t_close; t_helper; local: *; };' > src/t.map
    echo 'int fake(void) { return 0; }' > tests/fake.c
}

# guards BUILD…: with the gate that was set up for `sources`, a private macro may change, but a
# public one and the exports may not. The arguments are the command that builds it again.
guards() {
    exits 0 symgate check --locked
    sed -i 's/T_SECRET 1/T_SECRET 2/' src/util.h
    exits 0 symgate check --locked
    sed -i 's/T_MODE 4/T_MODE 5/' src/t.h
    exits 1 symgate check
    says constant-changed
    # Some file systems keep times in whole seconds, and the edit has to look newer.
    sleep 1
    sed -i '/t_close/d' src/t.c src/t.h
    sed -i 's/t_close; //' src/t.map
    "$@"
    exits 1 symgate check
    says '- t_close'
}
