# Only one target has an addition that the number does not allow.
# needs: git
two_targets
symgate release 1.0.0
OUT=build/two/libt.so build f g h
symgate accept
exits 1 symgate release 1.0.1
says 'for two has additions'
lacks 'for one'
