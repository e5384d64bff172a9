tessera_test(pixels tessera_raster)
