raypick_add_layer(scene
  commit.cpp mark_level.cpp object_space.cpp object_table.cpp placement.cpp rounding_bounds.cpp
  scene.cpp
  enclosure/holders.cpp enclosure/vertical.cpp
  hierarchy/hierarchy.cpp hierarchy/hierarchy_state.cpp
  marks/marks.cpp
  mesh/boundary.cpp mesh/bounds.cpp mesh/creases.cpp mesh/flattened.cpp mesh/mesh.cpp
  mesh/mesh_state.cpp mesh/saved_topology.cpp mesh/waiting_trees.cpp
  mesh/cutouts/alpha_mask.cpp mesh/cutouts/cutouts.cpp
  sites/ray_trees.cpp sites/site_centres.cpp sites/sites.cpp
  surface/describe.cpp surface/hit_triangles.cpp surface/other_surface.cpp surface/surface.cpp)
