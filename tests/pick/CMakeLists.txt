raypick_add_test(pick
  SOURCES camera_test.cpp conventions_test.cpp entity_test.cpp frustum_test.cpp geometry_test.cpp
          hierarchy_test.cpp query_test.cpp surface_test.cpp
  LIBRARIES raypick_scenes)

find_library(OSMESA_LIBRARY OSMesa)
find_path(OSMESA_INCLUDE_DIR GL/osmesa.h)
if(OSMESA_LIBRARY AND OSMESA_INCLUDE_DIR)
  raypick_add_test(rasteriser SOURCES rasteriser.cpp rasteriser_test.cpp
                   LIBRARIES raypick_scenes ${OSMESA_LIBRARY})
  target_include_directories(test_rasteriser SYSTEM PRIVATE ${OSMESA_INCLUDE_DIR})
else()
  message(STATUS "OSMesa was not found, so picks will not be tested against a rasteriser")
endif()
