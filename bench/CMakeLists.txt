find_package(CLI11 REQUIRED)

file(GLOB scene_sources CONFIGURE_DEPENDS scenes/*.cpp)
add_executable(bench-scenes ${scene_sources})
target_include_directories(bench-scenes PRIVATE .)
target_link_libraries(bench-scenes PRIVATE toolkit CLI11::CLI11)
set_source_files_properties(scenes/main.cpp PROPERTIES COMPILE_OPTIONS -O0)

# Programs that open the libraries by their unversioned names find the shim under those names.
set(shim_folder ${PROJECT_BINARY_DIR}/bench/es-on-gl)
add_library(es-on-gl MODULE es_on_gl.cpp)
set_target_properties(es-on-gl PROPERTIES
    OUTPUT_NAME EGL LIBRARY_OUTPUT_DIRECTORY ${shim_folder} CXX_VISIBILITY_PRESET default)
target_link_libraries(es-on-gl PRIVATE -Wl,--no-as-needed PkgConfig::SystemGles ${CMAKE_DL_LIBS})
file(MAKE_DIRECTORY ${shim_folder})
file(CREATE_LINK libEGL.so ${shim_folder}/libGLESv2.so SYMBOLIC)
