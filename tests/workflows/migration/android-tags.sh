# Comments limit a name or a node to some machines. Prose that mentions one does not.
cat > t.map.txt <<'END'
V1 {
  global:
    f; # introduced=24
    g; # not for arm
    unwind; # arm x86 introduced=21
  local:
    *;
};
V2 { # arm
    more;
} V1;
END
MAP=t.map.txt build f g
exits 0 symgate diff t.map.txt build/libt.so --arch amd64
exits 0 symgate lint build/libt.so --version-script t.map.txt --arch amd64
exits 1 symgate diff t.map.txt build/libt.so --arch i386
says unwind
lacks more
exits 1 symgate diff t.map.txt build/libt.so
says 'name one with --arch'
MAP=t.map.txt build f
exits 1 symgate diff t.map.txt build/libt.so --arch amd64
