if(TESSERA_BUILD_SAMPLES)
    tessera_script_test(same_bits)
endif()
