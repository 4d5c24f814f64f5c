target_sources(raypick PRIVATE parallel.cpp)
