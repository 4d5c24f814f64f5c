# What `cmake --install` puts in a prefix, which may be moved afterwards.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/raypick)
set(origin $ORIGIN)
if(APPLE)
  set(origin @loader_path)
endif()

# Each library has its own file of targets, so that users load only those they ask for.
function(raypick_install_library target component header_folder)
  install(TARGETS ${target} EXPORT raypick-${component}
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT raypick-${component} NAMESPACE raypick:: DESTINATION ${package_dir}
          FILE ${component}-targets.cmake)
  file(GLOB headers ${PROJECT_SOURCE_DIR}/include/${header_folder}/*.hpp)
  install(FILES ${headers} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/${header_folder})
  if(BUILD_SHARED_LIBS)
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH ${origin})
  endif()
endfunction()

raypick_install_library(raypick core raypick)
if(RAYPICK_C)
  raypick_install_library(raypick_c c raypick)
  include(${PROJECT_SOURCE_DIR}/src/c/install.cmake)
endif()
if(RAYPICK_IO)
  raypick_install_library(raypick_io io raypick/io)
endif()
if(RAYPICK_ORACLE)
  raypick_install_library(raypick_oracle oracle raypick/oracle)
endif()

if(RAYPICK_PROGRAM)
  install(TARGETS raypick_cli)
  if(BUILD_SHARED_LIBS)
    file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_property(TARGET raypick_cli APPEND PROPERTY INSTALL_RPATH ${origin}/${to_libraries})
  endif()
endif()

# The packages that a user's program links through each library. A shared library brings its own.
set(core_packages glm)
set(io_packages)
set(oracle_packages)
if(raypick_library_type STREQUAL STATIC)
  if(RAYPICK_WITH_TBB)
    list(APPEND core_packages TBB)
  endif()
  list(APPEND io_packages fmt meshoptimizer libzip EXPAT PNG)
  if(RAYPICK_DRACO)
    list(APPEND io_packages draco)
  endif()
  if(RAYPICK_ASSIMP)
    list(APPEND io_packages assimp)
  endif()
  if(RAYPICK_EMBREE)
    list(APPEND oracle_packages embree)
    get_directory_property(embree_major DIRECTORY src/oracle DEFINITION EMBREE_VERSION_MAJOR)
  endif()
endif()

configure_file(${CMAKE_CURRENT_LIST_DIR}/raypick-config.cmake.in
               package/raypick-config.cmake @ONLY)
write_basic_package_version_file(package/raypick-config-version.cmake
                                 COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/raypick-config.cmake
              ${PROJECT_BINARY_DIR}/package/raypick-config-version.cmake
              ${CMAKE_CURRENT_LIST_DIR}/Findlibzip.cmake
        DESTINATION ${package_dir})

install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES data/harbour.glb DESTINATION ${CMAKE_INSTALL_DATADIR}/raypick)
