find_package(PkgConfig REQUIRED)
pkg_check_modules(window_systems REQUIRED IMPORTED_TARGET x11 xcb wayland-client wayland-egl wayland-server)

tessera_test(egl tessera_test_support PkgConfig::window_systems)
tessera_script_test(libraries)

add_executable(load_by_hand loader/load_by_hand.cpp)
target_include_directories(load_by_hand PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(load_by_hand PRIVATE ${CMAKE_DL_LIBS})
