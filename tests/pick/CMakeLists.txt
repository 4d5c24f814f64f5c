raypick_add_test(pick
  SOURCES intersect_test.cpp entity/entity_test.cpp
          camera/camera_test.cpp camera/conventions_test.cpp camera/frustum_test.cpp
  LIBRARIES raypick_scenes)

raypick_add_test(queries
  SOURCES trial.cpp all_hits/all_hits_test.cpp screen/edge_grid_test.cpp
          screen/near_search_test.cpp screen/pick_near_test.cpp screen/select_test.cpp
          solid/inside_test.cpp solid/nearest_test.cpp solid/winding_test.cpp
  LIBRARIES raypick::oracle raypick_scenes)

raypick_add_test(sensors
  SOURCES scanner_test.cpp camera/lens_test.cpp screen/lens_search_test.cpp screen/subpixel_test.cpp
          visibility/exposure_test.cpp visibility/sight_lines_test.cpp
  LIBRARIES raypick::oracle raypick_scenes)

raypick_add_test(drawn
  SOURCES marks/drawing.cpp marks/brute_force_test.cpp marks/rules_test.cpp
          screen/model_edges_test.cpp ../batch/section_caps_test.cpp ../scene/mesh/cutout_test.cpp
  LIBRARIES raypick::oracle raypick_scenes)

find_library(OSMESA_LIBRARY OSMesa)
find_path(OSMESA_INCLUDE_DIR GL/osmesa.h)
if(OSMESA_LIBRARY AND OSMESA_INCLUDE_DIR)
  raypick_add_test(rasteriser SOURCES camera/rasteriser.cpp camera/rasteriser_test.cpp
                                      marks/rasteriser_test.cpp
                   LIBRARIES raypick_scenes ${OSMESA_LIBRARY})
  target_include_directories(test_rasteriser SYSTEM PRIVATE ${OSMESA_INCLUDE_DIR})
else()
  message(STATUS "OSMesa was not found, so picks will not be tested against a rasteriser")
endif()
