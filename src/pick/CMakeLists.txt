target_sources(raypick PRIVATE
  aabb.cpp angles.cpp camera.cpp camera_state.cpp entity.cpp framing.cpp frustum.cpp hierarchy.cpp
  hierarchy_state.cpp intersect.cpp optics.cpp pick.cpp viewport.cpp)

target_sources(raypick PRIVATE
  all_entities.cpp all_hits.cpp clipper.cpp inside.cpp merge_hits.cpp nearest.cpp outline.cpp
  pick_near.cpp region.cpp rows.cpp select.cpp shape.cpp view.cpp)
