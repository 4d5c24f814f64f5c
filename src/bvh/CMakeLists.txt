target_sources(raypick PRIVATE exact.cpp parallel.cpp)
