# A user's project, which scripts/check-packages builds against each kind of package.
cmake_minimum_required(VERSION 3.21)
project(user LANGUAGES CXX)
enable_testing()

if(GIT_URL)
  include(FetchContent)
  FetchContent_Declare(raypick GIT_REPOSITORY ${GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(raypick)
else()
  find_package(raypick 1.0 REQUIRED COMPONENTS ${COMPONENTS})
endif()

add_executable(pick_image pick_image.cpp)
target_link_libraries(pick_image PRIVATE raypick::raypick)
add_test(NAME pick_image COMMAND pick_image)

if(COMPONENTS)
  add_executable(verify_model verify_model.cpp)
  target_link_libraries(verify_model PRIVATE raypick::io raypick::oracle)
  add_test(NAME verify_model COMMAND verify_model ${CMAKE_PREFIX_PATH}/share/raypick/harbour.glb)
endif()
