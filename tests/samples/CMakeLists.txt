if(NOT TESSERA_BUILD_SAMPLES)
    return()
endif()

tessera_test(samples sample_scenes)
# The scenes link the system's libEGL and libGLESv2; Tessera's have the same sonames.
set_target_properties(samples_test PROPERTIES BUILD_RPATH ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
