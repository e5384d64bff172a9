# Compiler settings for all of Tessera, and the function that declares a layer of the driver.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# A multiply and an add fuse only where the code says so; otherwise pixels would vary by compiler.
add_compile_options(-ffp-contract=off -fno-math-errno -ffunction-sections -fdata-sections)
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -Wno-psabi)
if(TESSERA_WERROR)
    add_compile_options(-Werror)
endif()

# tessera_layer(NAME [LAYER_BELOW...]) builds the current folder as the library tessera_NAME.
# Its include root holds a link to that one folder, so including a layer above fails to compile.
function(tessera_layer name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
    set(include_root ${PROJECT_BINARY_DIR}/layers/${name})
    file(MAKE_DIRECTORY ${include_root})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_root}/${name} SYMBOLIC)
    list(TRANSFORM ARGN PREPEND tessera_ OUTPUT_VARIABLE layers_below)

    add_library(tessera_${name} STATIC ${sources})
    target_include_directories(tessera_${name} PUBLIC ${include_root})
    target_link_libraries(tessera_${name} PUBLIC ${layers_below})
    tessera_instrument_layer(tessera_${name})
endfunction()
