tessera_layer(base)

find_package(Threads REQUIRED)
target_link_libraries(tessera_base PUBLIC Threads::Threads)
target_compile_definitions(tessera_base PUBLIC TESSERA_VERSION="${PROJECT_VERSION}")
