# Many headers are named by their folder or a wildcard, so that a new one is guarded too.
# needs: cmake make
mkdir -p src include/t/detail
for name in a b c d e private; do echo "#define T_$name 1" > src/$name.h; done
echo 'int f(void);' > include/t/t.h
echo '#define T_DETAIL 1' > include/t/detail/d.h
echo 'int f(void) { return 0; }' > src/t.c
cat > CMakeLists.txt << 'END'
cmake_minimum_required(VERSION 3.18)
project(t C)
add_library(t SHARED src/t.c)
install(TARGETS t)
install(DIRECTORY include/ src/ TYPE INCLUDE FILES_MATCHING PATTERN *.h PATTERN private.h EXCLUDE)
END
cmake -B build
cmake --build build
exits 0 symgate init
says 'headers: include, src/*.h without src/private.h'
grep T_DETAIL baselines/libt.yaml
misbehaves grep T_private baselines/libt.yaml
echo '#define T_NEW 1' > src/new.h
(cd src || exit; exits 1 symgate check --locked; says baseline-stale; lacks setting-unused)

# A build that was copied still names the files of the original.
mkdir copy
cp -r CMakeLists.txt src include build copy
cd copy || exit
exits 0 symgate init
misbehaves grep '\.\./' symgate.yaml
