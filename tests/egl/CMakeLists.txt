find_package(PkgConfig REQUIRED)
pkg_check_modules(window_systems REQUIRED IMPORTED_TARGET x11 xcb wayland-client wayland-egl wayland-server)

tessera_test(egl tessera_test_support PkgConfig::window_systems)
tessera_script_test(libraries)
