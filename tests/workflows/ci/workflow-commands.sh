# No name in a library becomes a command in the log.
printf '.globl "##[error]y", keep\n"##[error]y":\nkeep: .byte 0\n' > old.s
printf '.globl keep\nkeep: .byte 0\n' > new.s
for side in old new; do cc -shared $side.s -o $side.so -Wl,-soname,::error::x; done
for format in text json diff markdown sarif junit; do
    exits 1 symgate diff old.so new.so --format $format
    misbehaves grep -E '^ *::|##\[' report
done
symgate dump old.so > old.yaml
exits 0 symgate diff old.yaml old.so
