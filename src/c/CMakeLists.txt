add_library(raypick_c
  arguments.cpp batches.cpp camera.cpp geometry.cpp lists.cpp mirrors.cpp query.cpp scene.cpp
  status.cpp)
add_library(raypick::c ALIAS raypick_c)
raypick_configure(raypick_c)
target_include_directories(raypick_c PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(raypick_c PRIVATE raypick::raypick)
# `Snap` has a base class, which every ABI lays out first.
target_compile_options(raypick_c PRIVATE -Wno-invalid-offsetof)
# Users need no C++, and the ABI holds for a whole major version.
set_target_properties(raypick_c PROPERTIES
  EXPORT_NAME c
  INTERFACE_COMPILE_FEATURES ""
  DEFINE_SYMBOL RAYPICK_C_EXPORTS
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR})

if(BUILD_SHARED_LIBS AND NOT APPLE AND NOT WIN32)
  # Hidden visibility alone would still export the standard library's templates.
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  target_link_options(raypick_c PRIVATE LINKER:--version-script=${exports})
  set_property(TARGET raypick_c APPEND PROPERTY LINK_DEPENDS ${exports})
endif()
