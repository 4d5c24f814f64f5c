target_sources(raypick PRIVATE aabb.cpp)
