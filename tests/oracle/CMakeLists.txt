raypick_add_test(oracle
  SOURCES compare_test.cpp rays_test.cpp reference_test.cpp scenes_test.cpp
  LIBRARIES raypick::oracle raypick_scenes)

if(TARGET raypick_embree)
  target_sources(test_oracle PRIVATE embree_test.cpp)
endif()

# GMP's rationals check the reference itself.
find_library(RAYPICK_GMP_LIBRARY gmp)
if(RAYPICK_GMP_LIBRARY AND NOT CMAKE_CROSSCOMPILING)
  target_sources(test_oracle PRIVATE crossings_test.cpp)
  target_link_libraries(test_oracle PRIVATE ${RAYPICK_GMP_LIBRARY})
endif()
