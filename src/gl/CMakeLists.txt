tessera_layer(gl glsl raster)
