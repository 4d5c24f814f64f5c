target_sources(raypick_io PRIVATE
  budget.cpp draft.cpp elements.cpp find.cpp load.cpp material_runs.cpp materials.cpp model.cpp
  side_files.cpp
  3mf/base_materials.cpp 3mf/model_part.cpp 3mf/package.cpp 3mf/reader.cpp 3mf/slicer.cpp
  3mf/texcoords.cpp 3mf/xml.cpp
  archive/zip.cpp
  assembly/assembler.cpp assembly/split.cpp
  assimp/axes.cpp assimp/collada.cpp assimp/dxf.cpp assimp/fbx.cpp assimp/ifc.cpp assimp/reader.cpp
  assimp/step.cpp
  cloud/las.cpp cloud/xyz.cpp
  gltf/data.cpp gltf/draco.cpp gltf/extensions.cpp gltf/mesh.cpp gltf/pose.cpp gltf/primitive.cpp
  gltf/reader.cpp gltf/uri.cpp
  gltf/material/image.cpp gltf/material/materials.cpp gltf/material/texture_transform.cpp
  pack/reader.cpp pack/writer.cpp
  polygon/ear_clipper.cpp polygon/monotone_sweep.cpp polygon/obj.cpp polygon/obj_marks.cpp
  polygon/off.cpp polygon/ply.cpp polygon/ply_header.cpp polygon/polygons.cpp polygon/stl.cpp)

target_link_libraries(raypick_io PRIVATE
  EXPAT::EXPAT libzip::zip meshoptimizer::meshoptimizer PNG::PNG $<BUILD_INTERFACE:xxHash::header>)

if(RAYPICK_DRACO)
  target_link_libraries(raypick_io PRIVATE draco::draco)
  target_compile_definitions(raypick_io PRIVATE RAYPICK_WITH_DRACO)
endif()
if(RAYPICK_ASSIMP)
  target_link_libraries(raypick_io PRIVATE assimp::assimp)
  target_sources(raypick_io PRIVATE assimp/convert.cpp assimp/import.cpp)
else()
  target_sources(raypick_io PRIVATE assimp/absent.cpp)
endif()
# These compile apart, so that builds with and without their libraries share the rest through a
# compiler cache.
set_source_files_properties(gltf/draco.cpp assimp/absent.cpp assimp/convert.cpp assimp/import.cpp
  TARGET_DIRECTORY raypick_io PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
