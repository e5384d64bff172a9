cmake_minimum_required(VERSION 3.25)
project(Tessera VERSION 0.1.0 DESCRIPTION "OpenGL ES 2.0 and EGL on the CPU" LANGUAGES CXX)

option(TESSERA_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TESSERA_BUILD_SAMPLES "Build the samples and the benchmark" ${PROJECT_IS_TOP_LEVEL})
option(TESSERA_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/Layers.cmake)

foreach(layer base shader_vm glsl raster gl egl)
    add_subdirectory(src/${layer})
endforeach()
add_subdirectory(src/fronts)

if(TESSERA_BUILD_SAMPLES)
    add_subdirectory(samples)
    add_subdirectory(bench)
endif()

if(TESSERA_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
