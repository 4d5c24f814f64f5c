find_package(Threads REQUIRED)

add_executable(raypick_cli
  arguments.cpp command_line.cpp console.cpp main.cpp models.cpp tracer.cpp values.cpp view.cpp
  visible_model.cpp
  commands/bench.cpp commands/cast.cpp commands/exposure.cpp commands/hide_materials.cpp
  commands/info.cpp commands/load_models.cpp commands/names.cpp commands/nearest.cpp
  commands/pack.cpp commands/pick.cpp commands/render.cpp commands/select.cpp commands/targets.cpp
  commands/verify.cpp
  output/aligner.cpp output/cell_text.cpp output/destination.cpp output/output.cpp
  output/report.cpp output/results.cpp output/writer.cpp
  render/channels.cpp render/eye_dome.cpp render/overlay.cpp render/palette.cpp render/png.cpp
  render/shading.cpp)
raypick_add_system_sources(raypick_cli POSIX program.cpp WINDOWS program.cpp)
raypick_configure(raypick_cli)
set_target_properties(raypick_cli PROPERTIES
  OUTPUT_NAME raypick
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(raypick_cli
  PRIVATE raypick::io raypick::oracle CLI11::CLI11 fmt::fmt PNG::PNG Threads::Threads
          utf8cpp::utf8cpp)
# CLI11 runs once, and optimising it would take longer than all the rest.
set_source_files_properties(command_line.cpp PROPERTIES
  COMPILE_OPTIONS $<IF:$<CONFIG:Debug>,-O0,-Og>
  SKIP_UNITY_BUILD_INCLUSION ON)
