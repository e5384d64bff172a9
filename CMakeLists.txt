cmake_minimum_required(VERSION 3.25)
project(Tessera VERSION 0.1.0 DESCRIPTION "OpenGL ES 2.0 and EGL on the CPU" LANGUAGES CXX)

option(TESSERA_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TESSERA_BUILD_COMMAND "Build the tessera command" ${PROJECT_IS_TOP_LEVEL})
option(TESSERA_BUILD_SAMPLES "Build the samples and the benchmark" ${PROJECT_IS_TOP_LEVEL})
option(TESSERA_INSTALL "Add the rules to install and to package" ${PROJECT_IS_TOP_LEVEL})
option(TESSERA_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)
# A folder of its own keeps libEGL and libGLESv2 from replacing the system's.
set(TESSERA_INSTALL_DRIVERDIR ${CMAKE_INSTALL_LIBDIR}/tessera)

include(cmake/Layers.cmake)
include(cmake/Sanitizers.cmake)
# Inside a project that names no build type, the driver would otherwise be too slow to use.
add_compile_options($<$<CONFIG:>:-O2>)

foreach(layer base shader_vm glsl raster gl egl)
    add_subdirectory(src/${layer})
endforeach()
add_subdirectory(src/fronts)

foreach(library EGL GLESv2)
    add_library(Tessera::${library} ALIAS tessera_lib${library})
    set_target_properties(tessera_lib${library} PROPERTIES EXPORT_NAME ${library})
endforeach()

if(TESSERA_BUILD_COMMAND)
    add_subdirectory(src/cli)
endif()

if(TESSERA_BUILD_SAMPLES)
    add_subdirectory(samples)
    add_subdirectory(bench)
endif()

if(TESSERA_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()

if(TESSERA_INSTALL)
    include(cmake/Packaging.cmake)
endif()
