# CMake's files lie in a subfolder, the library is written outside the build, and its header
# includes one of a bundled project.
# needs: cmake ninja
sources
mkdir -p cmake external/dep
echo 'typedef int dep_t;' > external/dep/dep.h
sed -i '1i #include <dep.h>' src/t.h
cat > cmake/CMakeLists.txt << 'END'
cmake_minimum_required(VERSION 3.17)
project(t C)
add_library(t SHARED ../src/t.c)
set_target_properties(t PROPERTIES PUBLIC_HEADER ../src/t.h LIBRARY_OUTPUT_DIRECTORY "${OUT}")
target_include_directories(t PUBLIC ../external/dep)
install(TARGETS t)
END
cmake -S cmake -B multi -G 'Ninja Multi-Config' -DOUT="$PWD/multi"
for configuration in Debug Release; do cmake --build multi --config $configuration; done
exits 2 symgate init
exits 0 symgate init --build-dir multi/Release
says 'src/t.h, which the build installs'
grep multi/Release/libt.so symgate.yaml
rm -r multi baselines symgate.yaml

cmake -S cmake -B build -G Ninja -DOUT="$PWD/lib"
cmake --build build
exits 0 symgate init --ci github
grep -e '-S cmake' .github/workflows/abi.yml
guards cmake --build build
