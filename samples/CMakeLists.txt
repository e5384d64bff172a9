add_subdirectory(toolkit)
add_subdirectory(scenes)
add_subdirectory(headless)

find_package(SDL2 REQUIRED)

add_library(sample_window STATIC window.cpp)
target_link_libraries(sample_window PUBLIC sample_scenes PRIVATE SDL2::SDL2)

foreach(name depth clipping varying)
    add_executable(sample-${name} ${name}.cpp)
    target_link_libraries(sample-${name} PRIVATE sample_window)
endforeach()
