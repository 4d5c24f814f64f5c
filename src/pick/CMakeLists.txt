raypick_add_layer(pick
  clipper.cpp intersect.cpp object_triangles.cpp pick.cpp pick_surfaces.cpp scanner.cpp
  all_hits/all_hits.cpp all_hits/merge_hits.cpp all_hits/other_hits.cpp all_hits/run_plan.cpp
  camera/angles.cpp camera/camera.cpp camera/camera_state.cpp camera/framing.cpp camera/frustum.cpp
  camera/lens_distance.cpp camera/lens_optics.cpp camera/optics.cpp camera/sight_ray.cpp
  camera/viewport.cpp
  entity/all_entities.cpp entity/entity.cpp
  marks/depth_scale.cpp marks/discs.cpp marks/group_pixels.cpp marks/mark_search.cpp
  marks/painter.cpp marks/projector.cpp
  screen/edge_grid.cpp screen/outline.cpp screen/region.cpp screen/select.cpp screen/view.cpp
  screen/near/candidate.cpp screen/near/cursor_distance.cpp screen/near/describe_candidate.cpp
  screen/near/lens_candidate.cpp screen/near/near_search.cpp
  screen/near/occluders.cpp screen/near/offers.cpp screen/near/pick_near.cpp screen/near/sight.cpp
  screen/near/snap.cpp
  solid/even_odd.cpp solid/inside.cpp solid/multipole.cpp solid/multipole_tree.cpp
  solid/nearest.cpp solid/nearest_mark.cpp solid/patches.cpp solid/winding.cpp
  visibility/exposure.cpp visibility/sight_lines.cpp visibility/sky.cpp visibility/study.cpp)
