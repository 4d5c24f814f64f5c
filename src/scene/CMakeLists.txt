target_sources(raypick PRIVATE fail.cpp)
