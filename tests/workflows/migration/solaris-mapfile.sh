# Conditions follow --arch, and neither an import nor a node's own name is an export.
cat > mapfile <<'END'
$mapfile_version 2
$if _x86 && _ELF64
$add amd64
$endif
LOAD_SEGMENT text { ALIGN = 0x1000; };
SYMBOL_VERSION T_1.1 {
    protected:
	late { FLAGS = NODIRECT; ASSERT = { TYPE = FUNCTION; }; };
$if amd64
	wide;
$elif !(_sparc || _ELF64)
	narrow;
$else
	other;
$endif
	hook { FLAGS = EXTERN };
} T_1.0;
SYMBOL_VERSION T_1.0 { global: T_1.0; local: *; };
END
for pair in amd64:wide i386:narrow sparc64:other; do
    symgate dump --format list --arch "${pair%:*}" mapfile > listed
    printf 'late@T_1.1\n%s@T_1.1\n' "${pair#*:}" | cmp - listed
done
sed 's/^.endif//' mapfile > open
exits 2 symgate dump open
says 'has no'
sed 's/T_1.0; local/one two; local/' mapfile > run-on
exits 2 symgate dump run-on
says 'run-on:18'
