raypick_add_test(editor
  SOURCES all_hits_test.cpp inside_test.cpp nearest_test.cpp pick_near_test.cpp select_test.cpp
          trial.cpp
  LIBRARIES raypick::oracle raypick_scenes)
