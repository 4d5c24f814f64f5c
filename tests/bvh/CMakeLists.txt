raypick_add_test(bvh
  SOURCES build/builder_test.cpp build/reinsertion_test.cpp trees/split_tree_test.cpp
          trees/top_tree_test.cpp
          trace/awkward_test.cpp trace/cases_test.cpp trace/culling_test.cpp trace/kernels_test.cpp
          trace/contact_test.cpp trace/fan_test.cpp trace/leak_test.cpp trace/precision_test.cpp
          trace/seam_test.cpp
  LIBRARIES raypick_trials)

foreach(isa IN LISTS raypick_instruction_sets)
  raypick_add_for_isa(test_slab_${isa} ${isa} intersect/slab_test.cpp)
  target_link_libraries(test_slab_${isa} PRIVATE raypick::raypick doctest::doctest)
  target_link_libraries(test_bvh PRIVATE test_slab_${isa})
endforeach()

if(NOT CMAKE_CROSSCOMPILING)
  find_package(rapidcheck QUIET)
  find_library(RAYPICK_GMP_LIBRARY gmp)
endif()
if(rapidcheck_FOUND AND RAYPICK_GMP_LIBRARY)
  raypick_add_test(bounds SOURCES bounds_test.cpp world_bounds_test.cpp
    LIBRARIES raypick::oracle raypick_scenes rapidcheck ${RAYPICK_GMP_LIBRARY})
else()
  message(STATUS "raypick: leaving out the tests of error bounds, for want of RapidCheck and GMP")
endif()
