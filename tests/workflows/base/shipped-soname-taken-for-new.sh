# A baseline that has forgotten an earlier soname takes the return to it for an announcement.
# needs: git
project f g
SONAME=libt.so.2 build f
symgate accept
symgate release 2.0
commit
sed -i '/^shipped-sonames/d' baselines/libt.yaml
build f
symgate accept
sed -i '/^shipped-sonames/c\shipped-sonames: [libt.so.1, libt.so.2]' baselines/libt.yaml
exits 1 symgate check --locked --base HEAD
says soname-changed
