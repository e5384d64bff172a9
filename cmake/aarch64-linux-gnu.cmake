# Cross-builds for AArch64 with Debian's g++-aarch64-linux-gnu: pass this file to `cmake --toolchain`.
# The driver takes only headers from its dependencies, so the host's packages serve.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
