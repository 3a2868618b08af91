# vernier::io, and the module that it loads for PROJ. C++ only wraps libraries that have no C interface.
enable_language(CXX)
vernier_library(io src/stream src/io)
set_target_properties(vernier_io PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF CXX_VISIBILITY_PRESET hidden)
file(GLOB tables CONFIGURE_DEPENDS src/io/sky/data/*)
vernier_embed(vernier_io io_data "" ${tables})
target_compile_definitions(vernier_io PRIVATE VN_GEO_MODULE="libvernier_geo.so.0")
target_link_libraries(vernier_io PUBLIC vernier::core PRIVATE ${CMAKE_DL_LIBS} ${iconv_LIBRARY} Threads::Threads
    dependency::expat dependency::jansson dependency::laszip dependency::png dependency::zip dependency::zlib
    dependency::turbojpeg dependency::meshoptimizer dependency::draco)
# src/io/gltf/draco_library.cpp limits what Draco allocates. Only its decoder is linked in.
target_link_options(vernier_io PRIVATE LINKER:--wrap=_Znwm,--wrap=_Znam)
if(VERNIER_TIFF)
    target_link_libraries(vernier_io PRIVATE dependency::tiff)
else()
    target_compile_definitions(vernier_io PRIVATE VN_NO_TIFF)
endif()
if(VERNIER_SPICE) # Nothing links to it, and it exports five names of CSPICE's own.
    add_library(vernier_spice MODULE modules/spice/spice.c modules/spice/loading.c modules/spice/frames.c)
    set_target_properties(vernier_spice PROPERTIES OUTPUT_NAME vernier-spice)
    target_link_options(vernier_spice PRIVATE "LINKER:--version-script=${PROJECT_SOURCE_DIR}/modules/spice/exports.map")
    target_link_libraries(vernier_spice PRIVATE vernier_base dependency::cspice Threads::Threads m)
    install(TARGETS vernier_spice LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
    add_dependencies(vernier_io vernier_spice)
endif()
if(VERNIER_GEO)
    vernier_library(geo modules/geo)
    target_link_libraries(vernier_geo PRIVATE ${CMAKE_DL_LIBS} dependency::proj)
    add_dependencies(vernier_io vernier_geo)
endif()
# Draco's archive names this marker of a newer libstdc++, and never calls it. Left undefined, it would
# stop a C++ host from linking with an older one.
target_link_options(vernier_io PRIVATE LINKER:--defsym=_ZSt21ios_base_library_initv=0)
