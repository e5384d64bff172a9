tessera_test(gl tessera_test_support)
target_include_directories(gl_test PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/src/gl/generated)
target_compile_definitions(gl_test PRIVATE TESSERA_HEADERS="${PROJECT_SOURCE_DIR}/include/GLES2")

add_test(NAME generated_api COMMAND ${PROJECT_SOURCE_DIR}/scripts/generate-api --check)
set_tests_properties(generated_api PROPERTIES SKIP_RETURN_CODE 77)
