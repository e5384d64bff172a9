tessera_layer(shader_vm base)
