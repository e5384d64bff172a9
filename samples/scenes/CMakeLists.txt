add_library(sample_scenes STATIC clipping.cpp depth.cpp varying.cpp)
target_link_libraries(sample_scenes PUBLIC toolkit)
