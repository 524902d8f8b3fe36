# Rows as people type them are read, or else refused. Each file has `gone`, which NEW lacks.
build f
# old STATUS FORMAT TEXT
old() {
    printf '%b\n' "$3" > old.txt
    exits "$1" symgate diff old.txt build/libt.so --old-input-format "$2"
    if [ "$1" = 1 ]; then says gone; fi
}
header='libt.so.1 libt1 #MINVER#'
echo ' gone@Base 1' > common
old 1 debian "$header\n gone@Base 1 # since 1.0\n f@Base 1"
old 1 debian "$header\n gone@Base 1 2 # since 1.0\n f@Base 1"
old 1 debian "$header\n#include \"common\" # for all\n f@Base 1"
old 2 debian "$header\n gone@Base 1 since last year\n f@Base 1"
old 2 def 'EXPORTS\n f\n gone and more'
old 1 def 'EXPORTS\n f\n @gone@8\n /* the end */'
old 1 def 'EXPORTS\n f\n /* 1.2 */ gone'
old 1 names 'f\n__imp_?gone@@YAXXZ'
old 2 mapfile 'V1 { global: f; gone = NODIRECT; };'
version="\$mapfile_version 2"
old 2 mapfile "$version\nSYMBOL_SCOPE { f; };\nSYMBOL_VERSON V2 { gone; };"
old 2 mapfile "$version\nSYMBOL_SCOPE { MATCH(r/^gone/); };"
old 0 mapfile "$version\nSYMBOL_SCOPE { MATCH(g/f*/); local: *; };"
lacks 'export added'
old 0 mapfile "$version\nSYMBOL_SCOPE { 'f'; local: *; };"

printf '0x1\tf\t/old build/t\tEXPORT_SYMBOL\t\n' > old.symvers
printf '0x1\tf\t/new build/t\tEXPORT_SYMBOL\t\n' > new.symvers
exits 0 symgate diff old.symvers new.symvers
