# A branch goes through pre-releases of a new soname before it is merged.
# needs: git
project f g
git checkout -qb develop
SONAME=libt.so.2 build f
symgate accept
for number in 2.0.0-rc1 2.0.0-rc2 2.0.0; do
    symgate release $number
    exits 0 symgate check --locked --base main
done
symgate release 2.0.1
misbehaves grep accepted baselines/libt.yaml
