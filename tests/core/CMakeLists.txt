raypick_add_test(core
  SOURCES builder_test.cpp kernels_test.cpp mesh_test.cpp reinsert_test.cpp scene_test.cpp
  LIBRARIES raypick::oracle raypick_scenes TBB::tbb)

foreach(isa IN LISTS raypick_instruction_sets)
  raypick_add_for_isa(test_slab_${isa} ${isa} slab_test.cpp)
  target_link_libraries(test_slab_${isa} PRIVATE raypick::raypick doctest::doctest)
  target_link_libraries(test_core PRIVATE test_slab_${isa})
endforeach()
