tessera_layer(gl glsl raster)

target_include_directories(tessera_gl PUBLIC ${PROJECT_SOURCE_DIR}/include)

# Inspectors spend their time waiting for draws, and most programs never have one.
file(GLOB inspect_sources inspect/*.cpp)
set_source_files_properties(${inspect_sources} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-Os>)
