# A pasted `dumpbin /exports` has ordinals, which look like line numbers.
# needs: clang lld-link
two_functions
dll old 'f @1\ng @2 NONAME\nh=other.h @3'
dll new 'f @4\ng @2 NONAME\nh=other.h @3'
cat > exports.txt <<'END'
  Section contains the following exports for T.dll
           2 number of names
    ordinal hint RVA      name
          1    0 00001000 f = @ILT+5(f)
          2      00001010 [NONAME]
          3    1          h (forwarded to other.h)
  Summary
        1000 .text
END
exits 0 symgate dump exports.txt
says 'h: {ordinal: 3, forward: other.h}'
says '"#2": {ordinal: 2}'
exits 0 symgate diff exports.txt old/t.dll
lacks 'removed'
symgate diff exports.txt new/t.dll > report || true
says ordinal
head -4 exports.txt > cut.txt
exits 3 symgate diff exports.txt cut.txt
says 'it has 1 of its 2 names'
