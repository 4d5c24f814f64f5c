# Settings that every target of the project shares. None but the language level reaches users.
function(raypick_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_options(${target} PRIVATE ${raypick_options})
  set_target_properties(${target} PROPERTIES
    CXX_EXTENSIONS OFF
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON
    POSITION_INDEPENDENT_CODE ON
    UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# raypick_add_layer(NAME SOURCE...) adds sources to the core. A unity build makes one object of each
# layer, so that tests/layers can still tell which layer calls which.
function(raypick_add_layer name)
  target_sources(raypick PRIVATE ${ARGN})
  set_source_files_properties(${ARGN} TARGET_DIRECTORY raypick PROPERTIES UNITY_GROUP ${name})
endfunction()

# raypick_add_system_sources(TARGET POSIX SOURCE... WINDOWS SOURCE...) adds this system's sources
# from src/base/system. They compile apart, so that no other source meets the system's macros.
function(raypick_add_system_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "POSIX;WINDOWS")
  set(system posix)
  if(WIN32)
    set(system windows)
  endif()
  string(TOUPPER ${system} keyword)
  list(TRANSFORM arg_${keyword} PREPEND ${PROJECT_SOURCE_DIR}/src/base/system/${system}/
       OUTPUT_VARIABLE sources)
  target_sources(${target} PRIVATE ${sources})
  set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# Call this once a library has all its sources and dependencies.
#
# A shared library exports only its public API, yet the project's other parts call its internals.
# They get those from an archive of the same objects, which follows the library on their link lines
# and is never installed. That is sound as long as no internal has state that must be unique.
function(raypick_finish_library target)
  if(raypick_library_type STREQUAL STATIC)
    return()
  endif()
  set_target_properties(${target} PROPERTIES
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    DEFINE_SYMBOL "")

  get_target_property(other_objects ${target} SOURCES)
  list(FILTER other_objects INCLUDE REGEX "<TARGET_OBJECTS:")
  get_target_property(libraries ${target} LINK_LIBRARIES)
  add_library(${target}_internals STATIC EXCLUDE_FROM_ALL
    $<TARGET_OBJECTS:${target}> ${other_objects})
  set_target_properties(${target}_internals PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(${target}_internals PRIVATE ${libraries})
  target_link_libraries(${target} INTERFACE $<BUILD_INTERFACE:${target}_internals>)

  if(NOT APPLE)
    # Hidden visibility alone would still export the standard library's templates.
    set(exports ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
    target_link_options(${target} PRIVATE LINKER:--version-script=${exports})
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${exports})
    target_link_options(${target}_internals INTERFACE
      LINKER:--exclude-libs=$<TARGET_FILE_NAME:${target}_internals>)
  endif()
endfunction()
