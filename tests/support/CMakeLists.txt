# What tests of the public API share. Linking it links the real libEGL and libGLESv2.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(tessera_test_support STATIC ${sources})
target_include_directories(tessera_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(tessera_test_support PUBLIC GL_GLEXT_PROTOTYPES EGL_EGLEXT_PROTOTYPES)
target_link_libraries(tessera_test_support PUBLIC tessera_libEGL tessera_libGLESv2)
