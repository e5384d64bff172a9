# This folder is also a project of its own. Copy it anywhere, then:
#   cmake -B build -DCMAKE_PREFIX_PATH=WHERE_TESSERA_IS && cmake --build build
cmake_minimum_required(VERSION 3.25)
project(TesseraHeadlessSample LANGUAGES CXX)

if(NOT TARGET Tessera::EGL)
    find_package(Tessera REQUIRED)
endif()
find_package(PNG REQUIRED)

add_executable(sample-headless headless.cpp)
target_compile_features(sample-headless PRIVATE cxx_std_20)
target_link_libraries(sample-headless PRIVATE Tessera::EGL Tessera::GLESv2 PNG::PNG)
