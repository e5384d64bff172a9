tessera_layer(egl gl)
