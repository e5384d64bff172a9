if(TESSERA_BUILD_COMMAND AND TESSERA_BUILD_SAMPLES)
    tessera_script_test(cli)
endif()
