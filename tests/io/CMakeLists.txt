raypick_add_test(io
  SOURCES encoding_test.cpp files_test.cpp camera/camera_file_test.cpp camera/colmap_test.cpp
          table/csv_test.cpp table/npy_test.cpp
  LIBRARIES raypick::io)

raypick_add_test(models
  SOURCES model/gltf_test.cpp model/load_test.cpp model/obj_test.cpp model/off_ply_stl_test.cpp
          model/pack_test.cpp model/polygon_test.cpp
          model/budget_test.cpp model/cancel_test.cpp model/gltf_extensions_test.cpp
          model/drawn/cloud_test.cpp model/drawn/cutouts_test.cpp model/drawn/marks_test.cpp
          model/drawn/materials_test.cpp
  LIBRARIES raypick::io fmt::fmt meshoptimizer::meshoptimizer PNG::PNG)
target_compile_definitions(test_models PRIVATE RAYPICK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

raypick_add_test(3mf SOURCES model/3mf_test.cpp LIBRARIES raypick::io fmt::fmt libzip::zip)
if(RAYPICK_ASSIMP)
  raypick_add_test(assimp SOURCES model/assimp_test.cpp LIBRARIES raypick::io fmt::fmt libzip::zip)
endif()
