add_library(tessera_fuzz_support STATIC random_shader.cpp seeded_main.cpp ../glsl/harness.cpp)
target_include_directories(tessera_fuzz_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(tessera_fuzz_support PUBLIC -O0)
target_link_libraries(tessera_fuzz_support PUBLIC tessera_glsl)

# tessera_fuzz_target(NAME TEST_ARGUMENT...) builds NAME.cpp as the program fuzz_NAME, and runs it briefly as a test.
function(tessera_fuzz_target name)
    add_executable(fuzz_${name} ${name}.cpp)
    target_link_libraries(fuzz_${name} PRIVATE tessera_fuzz_support)
    if(TESSERA_FUZZ)
        # libFuzzer comes first on the command line, so its main() is the one that is used.
        target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    endif()
    add_test(NAME fuzz_${name} COMMAND fuzz_${name} ${ARGN})
endfunction()

file(GLOB seeds CONFIGURE_DEPENDS seeds/*)
tessera_fuzz_target(glsl ${seeds})

tessera_fuzz_target(shaders -seed=1 -runs=300)
set(simplify _ZN7tessera2vm8simplifyERNS0_5GraphERNS0_11InstructionE)
target_compile_definitions(fuzz_shaders PRIVATE TESSERA_SIMPLIFY="${simplify}")
target_link_options(fuzz_shaders PRIVATE LINKER:--wrap=${simplify})

tessera_fuzz_target(gl_calls -seed=1 -runs=200)
target_link_libraries(fuzz_gl_calls PRIVATE tessera_test_support)
if(TESSERA_SANITIZE MATCHES address)
    target_sources(fuzz_gl_calls PRIVATE guard_pages.cpp)
endif()
