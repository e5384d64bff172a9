tessera_test(jit tessera_shader_vm)
