# What the samples and the benchmark share. It links the system's libEGL and libGLESv2 and sets no
# run-time path, so the same binary runs on whichever driver the environment names.
find_package(PkgConfig REQUIRED)
pkg_check_modules(SystemGles REQUIRED IMPORTED_TARGET GLOBAL egl glesv2)
find_package(glm REQUIRED GLOBAL)
find_package(PNG REQUIRED)

add_library(toolkit STATIC offscreen.cpp picture.cpp program.cpp)
target_include_directories(toolkit PUBLIC ..)
target_link_libraries(toolkit PUBLIC PkgConfig::SystemGles glm::glm PRIVATE PNG::PNG)
