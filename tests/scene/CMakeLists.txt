raypick_add_test(scene
  SOURCES hierarchy/hierarchy_test.cpp mesh/boundary_test.cpp mesh/mesh_test.cpp mesh/waiting_trees_test.cpp
          scene_test.cpp sites/sites_test.cpp surface_test.cpp
  LIBRARIES raypick::oracle raypick_scenes)
