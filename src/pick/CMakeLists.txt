target_sources(raypick PRIVATE
  aabb.cpp angles.cpp camera.cpp camera_state.cpp entity.cpp framing.cpp frustum.cpp hierarchy.cpp
  hierarchy_state.cpp intersect.cpp optics.cpp pick.cpp viewport.cpp)
