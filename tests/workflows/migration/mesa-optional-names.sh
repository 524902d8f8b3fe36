# A name that Mesa marks as optional may be missing, and the one after it may not.
printf 'f\ng\n(optional) maybe\nh\n' > symbols.txt
build f g h
exits 0 symgate diff symbols.txt build/libt.so
build f g maybe
exits 1 symgate diff symbols.txt build/libt.so
