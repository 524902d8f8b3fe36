cmake_minimum_required(VERSION 3.18)
project(tide C)

add_library(tide SHARED tide.c)
target_include_directories(tide PUBLIC include)
target_compile_options(tide PRIVATE -g)
target_link_options(tide PRIVATE "LINKER:--version-script=${PROJECT_SOURCE_DIR}/tide.map")
set_target_properties(tide PROPERTIES SOVERSION 2 LINK_DEPENDS "${PROJECT_SOURCE_DIR}/tide.map")

find_program(SYMGATE symgate)
if(SYMGATE)
  add_custom_target(abi-check
    COMMAND "${SYMGATE}" check --config "${PROJECT_SOURCE_DIR}/symgate.yaml"
    DEPENDS tide VERBATIM)
endif()
