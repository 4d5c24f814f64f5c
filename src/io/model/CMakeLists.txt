target_sources(raypick_io PRIVATE
  assimp.cpp draft.cpp ear_clipper.cpp gltf.cpp gltf_data.cpp gltf_draco.cpp gltf_mesh.cpp
  json_value.cpp load.cpp model.cpp obj.cpp off.cpp pack_load.cpp pack_save.cpp ply.cpp
  polygons.cpp side_files.cpp stl.cpp text_cursor.cpp uri.cpp)

find_package(meshoptimizer REQUIRED)
find_path(RAYPICK_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
target_include_directories(raypick_io SYSTEM PRIVATE ${RAYPICK_XXHASH_INCLUDE_DIR})
target_link_libraries(raypick_io PRIVATE meshoptimizer::meshoptimizer)

foreach(package draco assimp)
  string(TOUPPER RAYPICK_WITH_${package} option)
  set(${option} AUTO CACHE STRING "Read models with ${package}: ON, OFF, or AUTO if it is found")
  if(${option} STREQUAL "AUTO")
    find_package(${package} QUIET CONFIG)
  elseif(${option})
    find_package(${package} REQUIRED CONFIG)
  endif()
  if(${option} AND ${package}_FOUND)
    target_link_libraries(raypick_io PRIVATE ${package}::${package})
    target_compile_definitions(raypick_io PRIVATE ${option})
  else()
    message(STATUS "raypick: building without ${package}; models that need it will be refused")
  endif()
endforeach()
