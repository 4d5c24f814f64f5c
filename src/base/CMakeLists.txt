raypick_add_layer(base
  aabb.cpp buffer.cpp cancel.cpp checks.cpp parallel.cpp ray.cpp trigonometry.cpp version.cpp
  exact/fma.cpp sort/morton.cpp system/workers.cpp)
target_sources(raypick PRIVATE cancel_scope.cpp)
if(RAYPICK_WITH_TBB)
  target_link_libraries(raypick PRIVATE TBB::tbb)
  target_compile_definitions(raypick PRIVATE RAYPICK_WITH_TBB)
endif()
target_compile_definitions(raypick PRIVATE RAYPICK_VERSION="${PROJECT_VERSION}")
