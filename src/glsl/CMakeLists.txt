tessera_layer(glsl shader_vm)
