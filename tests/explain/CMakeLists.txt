# What a debug context hears, cause by cause.
tessera_test(findings tessera_test_support)

if(TESSERA_BUILD_COMMAND AND TESSERA_BUILD_SAMPLES)
    add_executable(broken-sample programs/broken_sample.cpp)
    target_link_libraries(broken-sample PRIVATE sample_scenes)
    add_executable(awkward-program programs/awkward_program.cpp)
    target_link_libraries(awkward-program PRIVATE tessera_test_support)

    # The program sees the scenes' calls first, to spoil them.
    foreach(call glBufferData glClear glDepthMask glDrawArrays glEnableVertexAttribArray glTexParameteri glUniform1f
            glUniform3fv glUniformMatrix4fv glUseProgram)
        target_link_options(broken-sample PRIVATE LINKER:--wrap=${call})
    endforeach()
    tessera_script_test(explain)
endif()
