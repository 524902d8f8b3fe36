# RPM packages find each other too, keep their hard links, and are refused if any byte is damaged.
# needs: rpmbuild objcopy
cat > t.spec <<'END'
%define __os_install_post %{nil}
%define _build_id_links none
%define _binary_payload w.ufdio
Name: t
Version: 1
Release: 1
Summary: t
License: MIT
%description
t
%package debuginfo
Summary: t
%description debuginfo
t
%install
cp -a %{tree}/. %{buildroot}
%files
/usr/lib64/*
%files debuginfo
/usr/lib/debug/*
END
for side in old new; do
    echo "struct s { int a$(test $side = old || echo ', b'); };" > t.h
    echo 'int f(struct s *p) { return 0; }' > t.c
    library tree/usr/lib64 -include t.h t.c
    mkdir -p tree/usr/lib/debug $side
    objcopy --only-keep-debug tree/usr/lib64/libt.so.1 tree/usr/lib/debug/t.debug
    objcopy --strip-debug --add-gnu-debuglink=tree/usr/lib/debug/t.debug tree/usr/lib64/libt.so.1
    ln -f tree/usr/lib64/libt.so.1 tree/usr/lib64/libt.so.1.0
    rpmbuild --quiet -bb -D "_topdir $PWD/top" -D "tree $PWD/tree" t.spec
    mv top/RPMS/*/*.rpm $side
done
exits 1 symgate diff old new
says 'struct s changed layout'

good=$(echo new/t-1*.rpm)
cp "$good" payload.rpm
flip payload.rpm $(($(wc -c < payload.rpm) - 2000))
exits 2 symgate dump payload.rpm
says 'payload does not match its checksum'
# The first entry of the first header gets an offset past its end.
cp "$good" header.rpm
flip header.rpm 120
exits 2 symgate dump header.rpm
says 'its header at offset 96 is invalid'
