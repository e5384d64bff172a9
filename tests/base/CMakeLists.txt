tessera_test(base tessera_base)
