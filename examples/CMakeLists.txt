# Builds with raypick, or alone against an installed copy: cmake -S examples -B build-examples
cmake_minimum_required(VERSION 3.21)
if(NOT TARGET raypick::raypick)
  project(raypick_examples LANGUAGES CXX)
  find_package(raypick REQUIRED)
  enable_testing()
endif()

add_executable(click_to_entity click_to_entity.cpp)
target_link_libraries(click_to_entity PRIVATE raypick::raypick)

add_test(NAME example_click_to_entity COMMAND click_to_entity)
set_tests_properties(example_click_to_entity PROPERTIES
  PASS_REGULAR_EXPRESSION "turret[^\n]*\n[^\n]*ship[^\n]*\n[^\n]*nothing\n[^\n]*\n[^\n]*ship")
