# A plugin takes functions from the program that loads it. One more of them only warns, and `needs`
# tells whether the host has it.
two_functions
echo 'int host_log(int x) { return x; }' > log.c
echo 'int host_log(int); int start(void) { return host_log(1); }' > old.c
echo 'int host_log(int), host_time(void); int start(void) { return host_log(host_time()); }' > new.c
cc -rdynamic open.c log.c -o host
so old old.c
so new new.c
./host ./old.so
misbehaves ./host ./new.so
exits 0 symgate diff old.so new.so
says 'warning[host-symbol-needed]'
exits 0 symgate needs old.so --against host
exits 1 symgate needs new.so --against host
says host_time
