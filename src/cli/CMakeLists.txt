find_package(CLI11 REQUIRED)

# The command opens the driver at run time, as any program would, and links none of its layers.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(tessera ${sources})
target_include_directories(tessera PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(tessera PRIVATE CLI11::CLI11 ${CMAKE_DL_LIBS})
target_link_options(tessera PRIVATE -static-libstdc++ -static-libgcc -Wl,--gc-sections)
target_compile_options(tessera PRIVATE -Os)

cmake_path(RELATIVE_PATH TESSERA_INSTALL_DRIVERDIR BASE_DIRECTORY ${CMAKE_INSTALL_BINDIR} OUTPUT_VARIABLE bin_to_driver)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_DATADIR BASE_DIRECTORY ${CMAKE_INSTALL_BINDIR} OUTPUT_VARIABLE bin_to_data)
target_compile_definitions(tessera PRIVATE
    TESSERA_VERSION="${PROJECT_VERSION}" TESSERA_BIN_TO_DRIVER="${bin_to_driver}" TESSERA_BIN_TO_DATA="${bin_to_data}")
