add_library(raypick_scenes STATIC
  building.cpp clouds.cpp lenses.cpp meshes.cpp rays.cpp scenes.cpp seams.cpp skies.cpp transforms.cpp)
raypick_configure(raypick_scenes)
target_include_directories(raypick_scenes PUBLIC ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(raypick_scenes PUBLIC raypick::raypick)

# Whatever links this must link the oracle too.
add_library(raypick_batches OBJECT EXCLUDE_FROM_ALL batches.cpp)
raypick_configure(raypick_batches)
target_link_libraries(raypick_batches PUBLIC raypick_scenes)
