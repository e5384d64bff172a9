tessera_test(gl tessera_test_support)

add_test(NAME generated_api COMMAND ${PROJECT_SOURCE_DIR}/scripts/generate-api --check)
set_tests_properties(generated_api PROPERTIES SKIP_RETURN_CODE 77)
