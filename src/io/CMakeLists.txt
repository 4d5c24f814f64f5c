add_library(raypick_io ${raypick_library_type})
add_library(raypick::io ALIAS raypick_io)
raypick_configure(raypick_io)
set_target_properties(raypick_io PROPERTIES EXPORT_NAME io)
target_link_libraries(raypick_io
  PUBLIC raypick::raypick
  PRIVATE fmt::fmt $<BUILD_INTERFACE:FastFloat::fast_float>
          $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> $<BUILD_INTERFACE:utf8cpp::utf8cpp>)

target_sources(raypick_io PRIVATE
  encoding.cpp files.cpp input.cpp json.cpp printable.cpp text_cursor.cpp
  camera/camera_file.cpp camera/colmap.cpp camera/colmap_models.cpp)
raypick_add_system_sources(raypick_io
  POSIX files.cpp letter_case.cpp
  WINDOWS files.cpp letter_case.cpp paths.cpp)
add_subdirectory(model)
add_subdirectory(table)
