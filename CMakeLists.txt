cmake_minimum_required(VERSION 3.21)
project(vernier VERSION 0.1.0 LANGUAGES C)
include(GNUInstallDirs)

option(VERNIER_SPACE_ONLY "Build vernier::space alone, which needs only libm" OFF)
option(VERNIER_SPICE "Build the module that holds CSPICE" ON)
option(VERNIER_GEO "Build the module that holds PROJ" ON)
option(VERNIER_TIFF "Read and write GeoTIFF, which needs libtiff" ON)
option(VERNIER_PDF "Build the module that writes PDF, which needs libharu" ON)
option(VERNIER_VIEWER "Build the window, which needs SDL3, Dear ImGui and C++" ${PROJECT_IS_TOP_LEVEL})
option(VERNIER_TESTS "Build the tests, examples, benchmarks and the demo's generator" ${PROJECT_IS_TOP_LEVEL})
option(VERNIER_WERROR "Treat warnings as errors" OFF)
set(VERNIER_SANITIZE "" CACHE STRING "The list for -fsanitize; with fuzzer-no-link, the fuzz target is built too")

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

# Exactness depends on every operation rounding as it is written, so nothing may be fused.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-semantic-interposition
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion
    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
    -Wformat=2 -Wvla -Wundef -Wno-unused-parameter -Wno-missing-field-initializers
    -Wno-missing-braces $<$<C_COMPILER_ID:GNU>:-Wno-format-truncation>
    $<$<BOOL:${VERNIER_WERROR}>:-Werror>)
# GCC 12's block vectoriser drops the rounding in (double)(float)x, which erases the low lane.
add_compile_options($<$<C_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)
if(VERNIER_SANITIZE)
    set(sanitizers -fsanitize=${VERNIER_SANITIZE} -fno-sanitize-recover=all)
    add_compile_options(${sanitizers} -DVN_PORTABLE -O1 -g1 -fno-omit-frame-pointer)
    # The sanitizers' run time needs libstdc++, and only an RPATH makes it take the environment's.
    add_link_options(${sanitizers} LINKER:--disable-new-dtags)
endif()

# Linked into each library, which takes only the files that it uses. Only src/platform is compiled
# with the system's extensions, so the rest of the library cannot reach past ISO C by accident.
file(GLOB platform_sources CONFIGURE_DEPENDS src/platform/*.c)
set_source_files_properties(${platform_sources} PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)
file(GLOB sources CONFIGURE_DEPENDS src/base/*.c)
list(FILTER platform_sources EXCLUDE REGEX encodings) # which needs iconv
add_library(vernier_base STATIC ${platform_sources} ${sources})
target_include_directories(vernier_base PUBLIC include src modules)

# vernier_library(NAME FOLDER...) makes vernier::NAME from all C and C++ files in and below those folders.
function(vernier_library name)
    list(TRANSFORM ARGN REPLACE ".+" "\\0/*.c;\\0/*.cpp" OUTPUT_VARIABLE patterns)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
    add_library(vernier_${name} SHARED ${sources})
    add_library(vernier::${name} ALIAS vernier_${name})
    set_target_properties(vernier_${name} PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0 EXPORT_NAME ${name})
    target_include_directories(vernier_${name} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
    target_link_options(vernier_${name} PRIVATE "LINKER:--version-script=${PROJECT_SOURCE_DIR}/packaging/exports.map")
    target_link_libraries(vernier_${name} PRIVATE vernier_base PUBLIC m)
    install(TARGETS vernier_${name} EXPORT vernier INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endfunction()

vernier_library(space src/space)
include(cmake/package.cmake)
vernier_pkg_config(space "Exact positions, time, frames and the camera" "")
if(VERNIER_SPACE_ONLY)
    return()
endif()
include(cmake/dependencies.cmake)
target_sources(vernier_base PRIVATE src/platform/encodings.c)
target_include_directories(vernier_base SYSTEM PRIVATE ${iconv_INCLUDE_DIR})

vernier_library(core src/geometry src/scene src/prepare src/sky src/query)
target_link_libraries(vernier_core PUBLIC vernier::space PRIVATE Threads::Threads)

# vernier_embed(TARGET NAME FONT FILE...) compiles files in, with their declarations in NAME.h.
function(vernier_embed target name font)
    add_custom_command(OUTPUT ${name}.c BYPRODUCTS ${name}.h
        COMMAND "${CMAKE_COMMAND}" "-DFILES=${ARGN}" "-DFONT=${font}" -DOUTPUT=${name}
            -P "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
        DEPENDS ${ARGN} ${font} "${PROJECT_SOURCE_DIR}/cmake/embed.cmake" VERBATIM)
    target_sources(${target} PRIVATE ${name}.c)
    target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
endfunction()

include(cmake/io.cmake)

file(GLOB shaders CONFIGURE_DEPENDS shaders/*.wgsl)
vernier_library(render src/gpu)
vernier_embed(vernier_render embedded "${VERNIER_FONT}" ${shaders})
target_link_libraries(vernier_render PUBLIC vernier::core
    PRIVATE Threads::Threads dependency::wgpu dependency::freetype)

vernier_library(workflow src/workflow)
target_link_libraries(vernier_workflow PUBLIC vernier::io vernier::render
    PRIVATE ${CMAKE_DL_LIBS} Threads::Threads dependency::crypto)
if(VERNIER_PDF)
    vernier_library(pdf modules/pdf)
    configure_file("${VERNIER_TEXT_FONT}" regular.ttf COPYONLY)
    vernier_embed(vernier_pdf pdf_fonts "${VERNIER_FONT}" "${CMAKE_CURRENT_BINARY_DIR}/regular.ttf")
    target_link_libraries(vernier_pdf PRIVATE dependency::haru)
    set_source_files_properties(src/workflow/paper/saving.c PROPERTIES
        COMPILE_DEFINITIONS VN_PDF_MODULE="libvernier_pdf.so.0")
    add_dependencies(vernier_workflow vernier_pdf)
endif()

vernier_pkg_config(core "Scenes, the sky and exact measurements" vernier-space)
vernier_pkg_config(io "Readers and writers of survey, mesh and scene files" vernier-core)
vernier_pkg_config(render "Drawing and picking on WebGPU" vernier-core)
vernier_pkg_config(workflow "Whole jobs with their verdicts and reports, and a viewer's tools"
    "vernier-io, vernier-render")

add_subdirectory(app)

if(VERNIER_TESTS)
    foreach(name site earthworks)
        add_executable(demo-${name} tools/demo_${name}.c tools/demo_survey.c)
        target_compile_definitions(demo-${name} PRIVATE _GNU_SOURCE)
        target_link_libraries(demo-${name} PRIVATE dependency::laszip m)
    endforeach()
    add_executable(demo-mission tools/demo_mission.c)
    target_compile_definitions(demo-mission PRIVATE _GNU_SOURCE)
    target_link_libraries(demo-mission PRIVATE m)
    add_executable(demo-office tools/demo_office.c)
    target_compile_definitions(demo-office PRIVATE _GNU_SOURCE)
    target_link_libraries(demo-office PRIVATE vernier::io)
    foreach(name catalogue distances first_frame frames queries read read_once verify verify_rates)
        add_executable(bench-${name} bench/${name}.c)
        target_compile_definitions(bench-${name} PRIVATE _GNU_SOURCE)
        target_link_libraries(bench-${name} PRIVATE vernier::io vernier::render dependency::wgpu)
    endforeach()
    enable_testing()
    # GCC 12's leak checker can misread where a loaded library keeps its thread-local data, and then crashes.
    set(test_environment ASAN_OPTIONS=intercept_tls_get_addr=0 "VERNIER_BUILD=${PROJECT_BINARY_DIR}" VK_LOADER_DISABLE_DYNAMIC_LIBRARY_UNLOADING=1
        "LSAN_OPTIONS=suppressions=${PROJECT_SOURCE_DIR}/tests/dependency_leaks.txt:print_suppressions=0"
        "TSAN_OPTIONS=suppressions=${PROJECT_SOURCE_DIR}/tests/dependency_races.txt")
    add_subdirectory(examples)
    add_subdirectory(tests)
endif()
