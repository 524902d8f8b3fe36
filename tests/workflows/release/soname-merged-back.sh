# One branch takes a new soname back, while another removes an export under it. Their baselines are
# then merged by hand.
# needs: git
project f g
SONAME=libt.so.2 build f g
symgate accept
SONAME=libt.so.2 build f
symgate accept
commit
back='{rule: soname-changed, subject: libt.so.2, change: is now libt.so.1, reason: no break}'
sed -i -e 's/^library: .*/library: libt.so.1/' -e '/^shipped-sonames/d' \
    -e "/rule: symbol-removed/a\\  - $back" baselines/libt.yaml
build f
exits 1 symgate check --locked --base HEAD
says 'no reason for the breaks to g'
exits 1 symgate accept
symgate accept --reason 'nobody calls g'
exits 0 symgate check --locked --base HEAD
