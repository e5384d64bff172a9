tessera_layer(raster shader_vm)
