tessera_layer(gl glsl raster)

target_include_directories(tessera_gl PUBLIC ${PROJECT_SOURCE_DIR}/include)
