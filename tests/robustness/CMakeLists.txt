add_library(tessera_scene STATIC scene/scene.cpp)
target_compile_options(tessera_scene PUBLIC -O0)
target_link_libraries(tessera_scene PUBLIC tessera_test_support)

tessera_test(robustness tessera_scene)
target_sources(robustness_test PRIVATE ../gl/gl_test.cpp)
target_include_directories(robustness_test PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/src/gl/generated)

# A locale with a decimal comma. localedef complains of the categories that it leaves out, and writes it anyway.
execute_process(COMMAND localedef --force --inputfile ${CMAKE_CURRENT_SOURCE_DIR}/comma.locale
    ${CMAKE_CURRENT_BINARY_DIR}/comma OUTPUT_QUIET ERROR_QUIET)
target_compile_definitions(robustness_test PRIVATE TESSERA_LOCALES="${CMAKE_CURRENT_BINARY_DIR}")

foreach(program soak large_thread_locals)
    add_executable(${program} programs/${program}.cpp)
    target_link_libraries(${program} PRIVATE tessera_scene)
endforeach()
add_test(NAME soak COMMAND soak 3)
add_test(NAME large_thread_locals COMMAND large_thread_locals)
