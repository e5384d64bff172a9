tessera_test(raster tessera_raster)

# Coverage is compiled for each instruction set, and the interpreter orders fragments differently.
foreach(setting TESSERA_ISA=avx2 TESSERA_ISA=portable TESSERA_THREADS=1 TESSERA_THREADS=5)
    add_test(NAME raster.${setting} COMMAND raster_test)
    set_tests_properties(raster.${setting} PROPERTIES ENVIRONMENT ${setting})
endforeach()
