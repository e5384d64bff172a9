"""Times the same programs on Tessera and on llvmpipe. scripts/bench runs it."""
