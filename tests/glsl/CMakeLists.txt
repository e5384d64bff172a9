tessera_test(glsl tessera_glsl)
