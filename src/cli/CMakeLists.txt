find_package(Threads REQUIRED)

add_executable(raypick_cli
  arguments.cpp bench.cpp cast.cpp channels.cpp console.cpp info.cpp main.cpp models.cpp
  nearest.cpp outputs.cpp overlay.cpp pack.cpp palette.cpp pick.cpp render.cpp report.cpp
  results.cpp select.cpp shading.cpp tracer.cpp values.cpp verify.cpp view.cpp)
raypick_configure(raypick_cli)
set_target_properties(raypick_cli PROPERTIES
  OUTPUT_NAME raypick
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(raypick_cli
  PRIVATE raypick::io raypick::oracle CLI11::CLI11 fmt::fmt Threads::Threads)
# CLI11 runs once, and optimising it would take longer than all the rest.
set_source_files_properties(arguments.cpp PROPERTIES
  COMPILE_OPTIONS $<IF:$<CONFIG:Debug>,-O0,-Og>
  SKIP_UNITY_BUILD_INCLUSION ON)
