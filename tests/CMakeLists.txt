find_package(GTest REQUIRED)

# tessera_test(NAME LIBRARY...) builds the current folder's sources as the program NAME_test.
function(tessera_test name)
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    add_executable(${name}_test ${sources})
    target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    # Tests spend their time in the driver, so optimizing them would only slow the build.
    target_compile_options(${name}_test PRIVATE -O0)
    target_link_libraries(${name}_test PRIVATE ${ARGN} GTest::gtest_main GTest::gmock)
    add_test(NAME ${name} COMMAND ${name}_test)
endfunction()

# tessera_script_test(NAME) runs the current folder's NAME_test.py on the programs in the build tree.
find_package(Python3 3.11 REQUIRED)
function(tessera_script_test name)
    add_test(NAME ${name} COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py --verbose)
    set_tests_properties(${name} PROPERTIES
        ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests;TESSERA_BUILD_DIR=${PROJECT_BINARY_DIR}")
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
    get_filename_component(folder ${suite} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
