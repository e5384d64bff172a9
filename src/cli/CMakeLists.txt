find_package(CLI11 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(PNG REQUIRED)

# The command opens the driver at run time, as any program would. Of its layers it links only the compiler.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(tessera ${sources})
target_include_directories(tessera PRIVATE . ${CMAKE_CURRENT_BINARY_DIR} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(tessera PRIVATE tessera_glsl CLI11::CLI11 nlohmann_json::nlohmann_json PNG::PNG ${CMAKE_DL_LIBS})
target_link_options(tessera PRIVATE -static-libstdc++ -static-libgcc -Wl,--gc-sections)
target_compile_options(tessera PRIVATE -Os)

# The names of GL's tokens, for messages. Small numbers and bits have too many meanings to be named.
foreach(header gl2.h gl2ext.h)
    file(STRINGS ${PROJECT_SOURCE_DIR}/include/GLES2/${header} lines REGEX "^#define GL_[A-Z0-9_]+ +0x(0[1-9A-F]|[1-9].)..$")
    list(TRANSFORM lines REPLACE "#define ([^ ]+) +(.+)" "{\"\\1\", \\2},\n")
    string(APPEND tokens ${lines})
endforeach()
file(CONFIGURE OUTPUT gl_tokens.inc CONTENT "${tokens}")

cmake_path(RELATIVE_PATH TESSERA_INSTALL_DRIVERDIR BASE_DIRECTORY ${CMAKE_INSTALL_BINDIR} OUTPUT_VARIABLE bin_to_driver)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_DATADIR BASE_DIRECTORY ${CMAKE_INSTALL_BINDIR} OUTPUT_VARIABLE bin_to_data)
target_compile_definitions(tessera PRIVATE
    TESSERA_BIN_TO_DRIVER="${bin_to_driver}" TESSERA_BIN_TO_DATA="${bin_to_data}")
