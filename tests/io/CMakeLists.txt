raypick_add_test(files SOURCES files_test.cpp LIBRARIES raypick::io)

raypick_add_test(models
  SOURCES gltf_test.cpp load_test.cpp obj_test.cpp off_ply_stl_test.cpp pack_test.cpp polygon_test.cpp
  LIBRARIES raypick::io fmt::fmt meshoptimizer::meshoptimizer)
target_compile_definitions(test_models PRIVATE RAYPICK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
raypick_add_test(tables SOURCES camera_file_test.cpp csv_test.cpp npy_test.cpp writer_test.cpp
                 LIBRARIES raypick::io fmt::fmt)
