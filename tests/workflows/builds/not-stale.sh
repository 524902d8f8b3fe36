# Hardening flags, sorted keys and a licence make no baseline stale.
echo 'enum e { ZERO, ONE };' > t.h
printf '#include <stdio.h>\n#include "t.h"\nint f(enum e x) { char b[32]; return sprintf(b, "%%d", x); }\n' > t.c
so t t.c -fno-stack-protector
symgate init t.so
sed -i '/ZERO: 0/{h;d};/ONE: 1/G; 1i # SPDX-License-Identifier: MIT' baselines/libt.yaml
so t t.c -fstack-protector-all
exits 0 symgate check --locked
exits 1 symgate check --locked --deny requirement-raised
symgate accept
head -1 baselines/libt.yaml | grep SPDX
symgate release 1.0
exits 0 symgate check --format diff
test ! -s report
