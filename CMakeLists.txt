cmake_minimum_required(VERSION 3.21)
project(vernier VERSION 0.1.0 LANGUAGES C)
include(GNUInstallDirs)

option(VERNIER_SPACE_ONLY "Build vernier::space alone, which needs only libm" OFF)
option(VERNIER_GEO "Build the module that holds PROJ" ON)
option(VERNIER_TESTS "Build the tests, the demo's generator and the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(VERNIER_WERROR "Treat warnings as errors" OFF)
option(VERNIER_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_BUILD_RPATH "$ORIGIN")
list(PREPEND CMAKE_INSTALL_RPATH "$ORIGIN" "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

add_compile_definitions(_GNU_SOURCE)
# Exactness depends on every operation rounding as it is written, so nothing may be fused.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-semantic-interposition
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes
    -Wformat=2 -Wvla -Wundef -Wno-unused-parameter -Wno-missing-field-initializers
    -Wno-missing-braces $<$<C_COMPILER_ID:GNU>:-Wno-format-truncation>
    $<$<BOOL:${VERNIER_WERROR}>:-Werror>)
# GCC 12's block vectoriser drops the rounding in (double)(float)x, which erases the low lane.
add_compile_options($<$<C_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)
if(VERNIER_SANITIZE)
    set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
    add_compile_options(${sanitizers} -O1 -g1 -fno-omit-frame-pointer)
    # The sanitizers' run time needs libstdc++, and only an RPATH makes it take the environment's.
    add_link_options(${sanitizers} LINKER:--disable-new-dtags)
endif()

# Linked into each library, which takes only the files that it uses.
file(GLOB sources CONFIGURE_DEPENDS src/base/*.c)
add_library(vernier_base STATIC ${sources})
target_include_directories(vernier_base PUBLIC include src)

# vernier_library(NAME FOLDER...) makes vernier::NAME from those folders of src.
function(vernier_library name)
    list(TRANSFORM ARGN REPLACE ".+" "src/\\0/*.c" OUTPUT_VARIABLE patterns)
    file(GLOB sources CONFIGURE_DEPENDS ${patterns})
    add_library(vernier_${name} SHARED ${sources})
    add_library(vernier::${name} ALIAS vernier_${name})
    set_target_properties(vernier_${name} PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
    target_include_directories(vernier_${name} PUBLIC "${PROJECT_SOURCE_DIR}/include")
    target_link_libraries(vernier_${name} PRIVATE vernier_base PUBLIC m)
    install(TARGETS vernier_${name})
endfunction()

vernier_library(space space)
install(DIRECTORY include/vernier TYPE INCLUDE)
if(VERNIER_SPACE_ONLY)
    return()
endif()
include(cmake/dependencies.cmake)

vernier_library(core scene sky query)
target_link_libraries(vernier_core PUBLIC vernier::space PRIVATE Threads::Threads)

# vernier_embed(TARGET NAME FONT FILE...) compiles files in, with their declarations in NAME.h.
function(vernier_embed target name font)
    add_custom_command(OUTPUT ${name}.c BYPRODUCTS ${name}.h
        COMMAND "${CMAKE_COMMAND}" "-DFILES=${ARGN}" "-DFONT=${font}" -DOUTPUT=${name}
            -P "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
        DEPENDS ${ARGN} ${font} cmake/embed.cmake VERBATIM)
    target_sources(${target} PRIVATE ${name}.c)
    target_include_directories(${target} PRIVATE "${PROJECT_BINARY_DIR}")
endfunction()

vernier_library(io io)
file(GLOB tables CONFIGURE_DEPENDS src/io/data/*)
vernier_embed(vernier_io io_data "" ${tables})
target_compile_definitions(vernier_io PRIVATE VN_GEO_MODULE="libvernier_geo.so.0")
target_link_libraries(vernier_io PUBLIC vernier::core PRIVATE ${CMAKE_DL_LIBS} ${iconv_LIBRARY} Threads::Threads
    dependency::expat dependency::jansson dependency::laszip dependency::png
    dependency::turbojpeg dependency::meshoptimizer)
if(VERNIER_GEO)
    vernier_library(geo geo)
    target_link_libraries(vernier_geo PRIVATE dependency::proj)
    add_dependencies(vernier_io vernier_geo)
endif()

file(GLOB shaders CONFIGURE_DEPENDS shaders/*.wgsl)
vernier_library(render gpu)
vernier_embed(vernier_render embedded "${VERNIER_FONT}" ${shaders})
target_link_libraries(vernier_render PUBLIC vernier::core
    PRIVATE Threads::Threads dependency::wgpu dependency::freetype)

file(GLOB sources CONFIGURE_DEPENDS app/cli/*.c)
add_executable(vernier ${sources})
target_link_libraries(vernier PRIVATE vernier::io vernier::render dependency::jansson
    dependency::png dependency::crypto)
install(TARGETS vernier)

if(VERNIER_TESTS)
    add_executable(demo-site tools/demo_site.c)
    target_link_libraries(demo-site PRIVATE dependency::laszip m)
    add_executable(bench-frames bench/frames.c)
    target_link_libraries(bench-frames PRIVATE vernier::io vernier::render)
    enable_testing()
    add_subdirectory(tests)
endif()
