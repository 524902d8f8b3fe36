# `init` without arguments takes from a release build of CMake what that installs.
# needs: cmake make ninja
for generator in 'Unix Makefiles' Ninja; do
    mkdir "$generator"
    cd "$generator" || exit
    sources
    mkdir -p ../dependency/dep
    echo 'typedef long dep_size;' > ../dependency/dep/dep.h
    printf '#include <dep/dep.h>\n#include "t_export.h"\n#if T_WIDE != 1\n#error narrow\n#endif\n' >> src/t.h
    cat > CMakeLists.txt << 'END'
cmake_minimum_required(VERSION 3.18)
project(t C)
include(GenerateExportHeader)
add_library(t src/t.c)
generate_export_header(t)
target_include_directories(t PRIVATE ${PROJECT_BINARY_DIR} ${PROJECT_SOURCE_DIR}/../dependency)
target_compile_definitions(t PUBLIC T_WIDE=1 PRIVATE T_OWN=1)
target_link_options(t PRIVATE "LINKER:--version-script=${PROJECT_SOURCE_DIR}/src/t.map")
set_target_properties(t PROPERTIES VERSION 1.2.3 SOVERSION 1)
add_library(fake SHARED tests/fake.c)
add_library(plug MODULE tests/fake.c)
install(TARGETS t EXPORT t)
install(EXPORT t DESTINATION lib/cmake)
install(TARGETS plug DESTINATION lib/t)
install(FILES src/t.h ${PROJECT_BINARY_DIR}/t_export.h TYPE INCLUDE)
END
    exits 2 symgate init
    says 'cmake -B build && cmake --build build'
    cmake -G "$generator" -B out -DCMAKE_BUILD_TYPE=Release
    cmake --build out --target t
    exits 2 symgate init
    says 'only out/libt.a'
    says -DBUILD_SHARED_LIBS=ON
    cmake -B out -DBUILD_SHARED_LIBS=ON
    cmake --build out
    exits 0 symgate init
    says 'library: out/libt.so'
    says 'headers: out/t_export.h, src/t.h, which the build installs'
    says 'flags: -DT_WIDE=1 -isystem /'
    says 'version script: src/t.map'
    says 'left out: out/libfake.so, out/libplug.so'
    lacks warning:
    guards cmake --build out
    cd ..
done
