# Programs import an export without a name by its ordinal. It may gain a name, and has to keep its
# number.
# needs: clang lld-link
two_functions
dll unnamed 'f @1 NONAME\ng @2 NONAME'
dll swapped 'f @2 NONAME\ng @1 NONAME'
exits 1 symgate diff unnamed/t.def swapped/t.def
says 'f: 1 -> 2'
symgate dump unnamed/t.def > unnamed.yaml
exits 1 symgate diff unnamed.yaml swapped/t.def

dll old 'f @1 NONAME\ng @2'
dll named 'f @1\ng @2'
dll reused 'g @1'
exits 0 symgate diff old/t.dll named/t.dll
exits 1 symgate diff old/t.dll reused/t.dll
