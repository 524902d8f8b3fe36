# A release that lost its notes, or was killed between two baselines, can be run again.
# needs: git
repository
OUT=build/liba.so SONAME=liba.so.1 build f
build f gone
symgate init build
symgate release 1.0
echo 'waivers: [{rule: symbol-removed, subject: gone, reason: few users}]' >> symgate.yaml
build f added
symgate accept
cp baselines/liba.yaml before
symgate release 1.1 > first
cp before baselines/liba.yaml
symgate release 1.1 > second
cmp first second
exits 0 symgate release 1.1
says 'Waived breaks'
says 'gone: was removed. Reason: few users'
says '- added'
exits 0 symgate dump baselines/libt.yaml --format debian
says 'added@Base 1.1'
says 'f@Base 1.0'
