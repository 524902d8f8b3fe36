# Neighbouring additions merge. An addition to a node that the other side released does not.
# needs: git
echo 'V1 { global: a; local: *; }; V2 { global: m*; } V1;' > t.map
echo 'V1 { global: a; local: *; };' > first.map
MAP=first.map project a
merge_driver
export MAP=t.map
build a m1
symgate accept
commit
for name in m2 m3 m4; do
    git checkout -qb $name main
    build a m1 $name
    symgate accept
    commit
done
git checkout -q main
git merge -q m2
exits 0 git merge --no-edit m3
build a m1 m2 m3
exits 0 symgate check --locked
symgate release 1.1
commit
exits 1 git merge --no-edit m4
says 'm4@@V2 was added, but V2 has shipped'
says 'move it to a new node'
# Keeping both lines is no way out.
sed -i '/^  m3@@V2/a\  m4@@V2: {type: "fn() -> int", unreleased: true}' baselines/libt.yaml
build a m1 m2 m3 m4
exits 1 symgate check
says 'added-to-released-node'
symgate accept --reason 'nobody has 1.1 yet'
exits 0 symgate check --locked
