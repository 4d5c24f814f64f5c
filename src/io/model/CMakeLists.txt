target_sources(raypick_io PRIVATE
  assimp.cpp draft.cpp ear_clipper.cpp gltf.cpp gltf_data.cpp gltf_draco.cpp gltf_mesh.cpp
  json_value.cpp load.cpp model.cpp obj.cpp off.cpp pack_load.cpp pack_save.cpp ply.cpp
  polygons.cpp side_files.cpp stl.cpp text_cursor.cpp uri.cpp)

target_link_libraries(raypick_io PRIVATE
  meshoptimizer::meshoptimizer $<BUILD_INTERFACE:xxHash::header>)

if(RAYPICK_DRACO)
  target_link_libraries(raypick_io PRIVATE draco::draco)
  target_compile_definitions(raypick_io PRIVATE RAYPICK_WITH_DRACO)
endif()
if(RAYPICK_ASSIMP)
  target_link_libraries(raypick_io PRIVATE assimp::assimp)
  target_compile_definitions(raypick_io PRIVATE RAYPICK_WITH_ASSIMP)
endif()
# Apart, so that builds with and without those libraries share the rest through a compiler cache.
set_source_files_properties(assimp.cpp gltf_draco.cpp TARGET_DIRECTORY raypick_io
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
