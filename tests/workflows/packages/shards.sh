# The reports of all shards join to that of one run, in every format.
for name in a b c d e f g h i j; do
    echo "enum e { A, B }; struct s { int x; }; int ${name}_f(struct s *p, enum e v) {} int ${name}_gone() {}" > t.h
    : > t.c
    mkdir -p old new
    cc -g -w -shared -fPIC -include t.h t.c -Wl,-soname,lib$name.so.1 -o old/lib$name.so.1
    case $name in
        a) sed -i 's/A, B/B, A/' t.h ;;
        b) sed -i 's/int x/long y, x/' t.h ;;
        c) sed -i 's/c_gone/other/' t.h ;;
        d) sed -i 's/d_gone/c_gone/' t.h ;;
    esac
    cc -g -w -shared -fPIC -include t.h t.c -Wl,-soname,lib$name.so.1 -o new/lib$name.so.1
done
echo text > new/README
cat > c.yaml <<'END'
waivers:
  - {rule: symbol-removed, subject: d_gone, reason: meant}
  - {rule: symbol-removed, subject: never, reason: idle}
END
for number in 1 2 3; do
    symgate diff old new --config c.yaml --shard $number/3 --report json=$number.json > part || true
    grep "shard $number/3" part
    if grep waiver-unused part; then fail 'a shard cannot know that'; fi
done
for format in text json markdown github sarif junit html; do
    symgate diff old new --config c.yaml --format $format > whole || true
    symgate join 3.json 1.json 2.json --format $format > joined || true
    cmp whole joined
done
exits 1 symgate join 1.json 2.json 3.json
says 'never'
grep 'compatible    libd.so.1 .* 1 waived' report

exits 2 symgate join 1.json 3.json
says 'shard 2/3 is missing'
exits 2 symgate join 1.json 2.json
says 'shard 3/3 is missing'
exits 2 symgate join 1.json 2.json 2.json 3.json
says 'repeats a shard'
symgate diff old new --config c.yaml --consumer --shard 2/3 --format json > 2.json || true
exits 2 symgate join 1.json 2.json 3.json
cp old/liba.so.1 new
symgate diff old new --config c.yaml --shard 2/3 --format json > 2.json || true
exits 2 symgate join 1.json 2.json 3.json
says 'other inputs'
symgate diff old missing --shard 2/3 --format json > 2.json || true
exits 2 symgate join 1.json 2.json 3.json
says 'its run failed'
exits 2 symgate diff old new --shard 0/3
