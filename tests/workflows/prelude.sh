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
