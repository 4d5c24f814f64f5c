set(RAYPICK_EMBREE4_ROOT "" CACHE PATH "A prefix that holds Embree 4, for raypick_bench_embree4")

add_library(raypick_bench_common OBJECT
  main.cpp settings.cpp stages.cpp rows/rows.cpp
  rows/drawn_rows.cpp rows/edit_rows.cpp rows/exactness_rows.cpp rows/growth_rows.cpp
  rows/planner_rows.cpp rows/point_rows.cpp rows/query_rows.cpp rows/scaling_rows.cpp
  rows/sensor_rows.cpp rows/table_rows.cpp)
target_include_directories(raypick_bench_common PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
raypick_configure(raypick_bench_common)
# The projection that points are measured against may fuse its arithmetic.
set_source_files_properties(rows/point_rows.cpp PROPERTIES
  COMPILE_OPTIONS -ffp-contract=fast
  SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(raypick_bench_common PRIVATE
  RAYPICK_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
target_link_libraries(raypick_bench_common PUBLIC raypick_scenes raypick::io benchmark::benchmark)

function(raypick_add_bench target backend)
  add_executable(${target} embree_recipes.cpp embree_sensors.cpp)
  raypick_configure(${target})
  raypick_favour_embree(${target})
  target_link_libraries(${target} PRIVATE raypick_bench_common raypick_batches raypick_oracle_common ${backend})
  add_test(NAME ${target} COMMAND ${target} --small --rounds=1 --rows=table,sensors,drawn,further,planning,growth)
endfunction()

raypick_add_bench(raypick_bench raypick_embree)

if(RAYPICK_EMBREE4_ROOT)
  find_library(embree4_library embree4 PATHS ${RAYPICK_EMBREE4_ROOT} PATH_SUFFIXES lib lib64
               NO_DEFAULT_PATH NO_CACHE REQUIRED)
  cmake_path(GET embree4_library PARENT_PATH embree4_folder)
  raypick_add_embree_backend(raypick_embree4 4 ${RAYPICK_EMBREE4_ROOT}/include)
  raypick_add_bench(raypick_bench_embree4 raypick_embree4)
  # Such a prefix may hold a newer TBB and C++ library than the system's. The program is linked to
  # the system's and runs with Embree's, which then serve both sides.
  target_link_libraries(raypick_bench_embree4 PRIVATE -Wl,${embree4_library})
  target_link_options(raypick_bench_embree4 PRIVATE -Wl,--allow-shlib-undefined)
  set_target_properties(raypick_bench_embree4 PROPERTIES BUILD_RPATH ${embree4_folder})
endif()

if(RAYPICK_ASSIMP)
  add_executable(raypick_bench_load load.cpp)
  raypick_configure(raypick_bench_load)
  target_link_libraries(raypick_bench_load PRIVATE raypick_scenes raypick::io assimp::assimp fmt::fmt)
endif()
