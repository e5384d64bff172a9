# Builds that check themselves as they run. scripts/sanitize configures and runs them.

set(TESSERA_SANITIZE "" CACHE STRING "What to pass to -fsanitize=, such as address,undefined or thread")
option(TESSERA_FUZZ "Link the fuzz targets with libFuzzer and give it coverage of the driver (needs Clang)" OFF)

if(TESSERA_SANITIZE)
    add_compile_options(-fsanitize=${TESSERA_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
    add_link_options(-fsanitize=${TESSERA_SANITIZE})
endif()

# tessera_instrument_layer(TARGET) adds what such builds need to a layer of the driver.
function(tessera_instrument_layer target)
    if(TESSERA_FUZZ)
        # Without tracing of comparisons, which slows the loops over pixels tenfold.
        target_compile_options(${target} PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
    endif()
    if(NOT TESSERA_SANITIZE)
        return()
    endif()
    # These builds come on top of the release, and would spend most of their time in the same few headers.
    target_precompile_headers(${target} PRIVATE
        <algorithm> <array> <atomic> <cmath> <condition_variable> <functional> <map> <memory> <mutex> <optional>
        <span> <string> <unordered_map> <variant> <vector>)
endfunction()
