raypick_add_test(batch
  SOURCES order/point_order_test.cpp order/scanlines_test.cpp planner_test.cpp query_test.cpp
  LIBRARIES raypick_batches raypick::oracle)

# This is a program of its own, so that it is quick to build for ThreadSanitizer.
if(RAYPICK_WITH_TBB)
  raypick_add_test(threads SOURCES threads_test.cpp LIBRARIES raypick::oracle raypick_scenes)
endif()
