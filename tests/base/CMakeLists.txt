raypick_add_test(base
  SOURCES cancel_test.cpp geometry_test.cpp trigonometry_test.cpp exact/fma_test.cpp
          sort/counting_sort_test.cpp system/sizes_test.cpp
  LIBRARIES raypick_scenes)
