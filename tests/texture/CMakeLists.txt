tessera_test(texture tessera_raster)
