# A template of pkg-kde-tools leaves some types to the architecture.
cat > t.symbols <<'END'
libt.so.1 libt1 #MINVER#
 (subst)_Z4grab{size_t}{qptrdiff}@Base 1.0
 (subst|c++)"skip({c++:int64_t})@Base" 1.0
END
printf '_Z4grabmx\n_Z4skipl\n_fini\n' > 64.txt
printf '_Z4grabji\n_Z4skipx\n_fini\n' > 32.txt
exits 0 symgate diff --arch amd64 t.symbols 64.txt
exits 0 symgate diff --arch armhf t.symbols 32.txt
exits 1 symgate diff --arch armhf t.symbols 64.txt
echo ' (subst)_Z1f{off_t}@Base 1.0' >> t.symbols
exits 2 symgate diff t.symbols 64.txt
says 't.symbols:4: the substitution {off_t} is not known'
