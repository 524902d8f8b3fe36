# A sysroot has a library in a folder that its ld.so.conf includes, or behind $LIB in a RUNPATH.
# Both are found, which shows in that their lack of a symbol is a break.
two_functions
library whole two.c
echo 'int f(void) { return 1; }' > f.c
mkdir -p root/usr/lib root/etc/ld.so.conf.d
printf 'include ld.so.conf\ninclude /etc/ld.so.conf.d/*.conf\n' > root/etc/ld.so.conf
printf '# The vendor\r\n/opt/vendor/lib  # only\r\n' > root/etc/ld.so.conf.d/vendor.conf
library root/opt/vendor/lib f.c
cc app.c whole/libt.so.1 -o app
exits 1 symgate needs app --against root
says symbol-not-provided

rm -r root/opt root/etc
library root/srv/lib64 f.c
cc app.c whole/libt.so.1 -Wl,-rpath,/srv/\$LIB -o app
exits 1 symgate needs app --against root
says symbol-not-provided
