# Installs the C library, with a pkg-config file that still works if the prefix is moved.
install(FILES ${PROJECT_SOURCE_DIR}/include/raypick/raypick.h
        DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/raypick)

# A C compiler does not link C++'s runtime by itself, so static libraries must name it.
set(pc_libraries raypick_c)
if(NOT BUILD_SHARED_LIBS)
  set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  list(FILTER runtime INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|c\\+\\+abi|m)$")
  list(REMOVE_DUPLICATES runtime)
  foreach(library IN LISTS runtime)
    set_property(TARGET raypick_c APPEND PROPERTY INTERFACE_LINK_LIBRARIES
                 $<INSTALL_INTERFACE:$<$<LINK_LANGUAGE:C>:${library}>>)
  endforeach()
  list(APPEND pc_libraries raypick)
  get_target_property(core_libraries raypick LINK_LIBRARIES)
  if(TBB::tbb IN_LIST core_libraries)
    list(APPEND pc_libraries tbb)
  endif()
  list(APPEND pc_libraries ${runtime})
endif()
list(TRANSFORM pc_libraries PREPEND -l)
list(JOIN pc_libraries " " pc_libraries)

file(RELATIVE_PATH pc_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
string(REGEX REPLACE "/$" "" pc_prefix ${pc_prefix})
file(RELATIVE_PATH pc_includedir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(RELATIVE_PATH pc_libdir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
configure_file(${CMAKE_CURRENT_LIST_DIR}/raypick.pc.in package/raypick.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/package/raypick.pc
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
