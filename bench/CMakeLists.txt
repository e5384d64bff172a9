find_package(CLI11 REQUIRED)

file(GLOB scene_sources CONFIGURE_DEPENDS scenes/*.cpp)
add_executable(bench-scenes ${scene_sources})
target_include_directories(bench-scenes PRIVATE .)
target_link_libraries(bench-scenes PRIVATE toolkit CLI11::CLI11)
set_source_files_properties(scenes/main.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_library(es-on-gl MODULE es_on_gl.cpp)
set_target_properties(es-on-gl PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} CXX_VISIBILITY_PRESET default)
target_link_libraries(es-on-gl PRIVATE -Wl,--no-as-needed PkgConfig::SystemGles ${CMAKE_DL_LIBS})
