# The Python package. The target raypick_python makes it importable from this build folder, and pip
# installs the component `python` into a wheel.
find_package(Python 3.10 COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
  message(FATAL_ERROR "raypick's Python package needs Python 3.10 or later with its headers. "
                      "On Debian and Ubuntu: sudo apt install python3-dev")
endif()
if(NOT TARGET raypick::io)
  message(FATAL_ERROR "raypick's Python package needs raypick::io: set RAYPICK_BUILD_IO=ON")
endif()
if(BUILD_SHARED_LIBS)
  message(FATAL_ERROR "raypick's Python package links the static libraries: unset BUILD_SHARED_LIBS")
endif()

execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_cmake_dir OUTPUT_STRIP_TRAILING_WHITESPACE
                RESULT_VARIABLE nanobind_missing ERROR_QUIET)
if(nanobind_missing)
  message(FATAL_ERROR "raypick's Python package needs nanobind: "
                      "${Python_EXECUTABLE} -m pip install nanobind")
endif()
# pip unpacks nanobind in a new place for each build. From a copy, a compiler cache knows it again.
cmake_path(GET nanobind_cmake_dir PARENT_PATH nanobind_root)
file(COPY ${nanobind_root}/ DESTINATION ${CMAKE_CURRENT_BINARY_DIR}/nanobind_sources
     PATTERN "*.py" EXCLUDE PATTERN __pycache__ EXCLUDE)
find_package(nanobind CONFIG REQUIRED NO_DEFAULT_PATH
             PATHS ${CMAKE_CURRENT_BINARY_DIR}/nanobind_sources/cmake)

nanobind_add_module(raypick_python NB_SUPPRESS_WARNINGS
  src/camera.cpp src/cutout.cpp src/fields.cpp src/mesh.cpp src/module.cpp src/points_and_lines.cpp
  src/queries.cpp src/rays.cpp src/sensors.cpp src/shapes.cpp
  src/model/hierarchy.cpp src/model/labels.cpp src/model/live_model.cpp src/model/model.cpp)
raypick_configure(raypick_python)
target_include_directories(raypick_python PRIVATE src)
target_link_libraries(raypick_python PRIVATE raypick::io)
# Another module's copy of raypick, of whatever release, must not take the place of this one.
target_link_options(raypick_python PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)
set(package_dir ${CMAKE_CURRENT_BINARY_DIR}/raypick)
set_target_properties(raypick_python PROPERTIES
  OUTPUT_NAME _native
  LIBRARY_OUTPUT_DIRECTORY ${package_dir}
  UNITY_BUILD ON)
set_target_properties(nanobind-static PROPERTIES
  UNITY_BUILD ON
  UNITY_BUILD_BATCH_SIZE 0
  EXPORT_COMPILE_COMMANDS OFF)
# The loops that every ray and hit passes through. The rest is optimised for size.
set_source_files_properties(src/fields.cpp src/rays.cpp PROPERTIES
  COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O3>
  SKIP_UNITY_BUILD_INCLUSION ON)

file(MAKE_DIRECTORY ${package_dir}/_queries)
file(GLOB_RECURSE package_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/raypick
     raypick/*.py raypick/*.pyi raypick/py.typed)
foreach(file IN LISTS package_files)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/raypick/${file} ${package_dir}/${file} SYMBOLIC)
endforeach()

if(RAYPICK_TESTS)
  raypick_add_pytest(python FOLDER python/tests ENVIRONMENT PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR}
                     PYTHONDONTWRITEBYTECODE=1)
endif()

if(SKBUILD)
  set_target_properties(raypick_python raypick_cli PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS raypick_python LIBRARY DESTINATION raypick COMPONENT python)
  install(TARGETS raypick_cli RUNTIME DESTINATION raypick/bin COMPONENT python)
  install(FILES _raypick_program.py DESTINATION . COMPONENT python)
  option(RAYPICK_BUNDLE_LIBRARIES "On Linux, put the libraries that it needs in the wheel" ON)
  if(RAYPICK_BUNDLE_LIBRARIES AND CMAKE_SYSTEM_NAME STREQUAL Linux)
    find_program(RAYPICK_PATCHELF patchelf NO_CACHE)
    if(NOT RAYPICK_PATCHELF)
      message(FATAL_ERROR "A wheel of raypick needs patchelf: pip install patchelf")
    endif()
    install(CODE "set(patchelf \"${RAYPICK_PATCHELF}\")
                  set(module $<TARGET_FILE_NAME:raypick_python>)" COMPONENT python)
    install(SCRIPT cmake/bundle_libraries.cmake COMPONENT python)
  endif()
endif()
