# Builds with raypick, or alone against an installed copy: cmake -S examples -B build-examples
cmake_minimum_required(VERSION 3.21)
if(NOT TARGET raypick::raypick)
  project(raypick_examples LANGUAGES C CXX)
  find_package(raypick REQUIRED)
  enable_testing()
endif()

add_executable(click_to_entity click_to_entity.cpp)
target_link_libraries(click_to_entity PRIVATE raypick::raypick)

add_test(NAME example_click_to_entity COMMAND click_to_entity)
set_tests_properties(example_click_to_entity PROPERTIES
  PASS_REGULAR_EXPRESSION "turret[^\n]*\n[^\n]*ship[^\n]*\n[^\n]*nothing\n[^\n]*\n[^\n]*ship")

if(TARGET raypick::c)
  add_executable(pick_in_c pick_in_c.c)
  target_link_libraries(pick_in_c PRIVATE raypick::c)
  add_test(NAME example_pick_in_c COMMAND pick_in_c)
  set_tests_properties(example_pick_in_c PROPERTIES PASS_REGULAR_EXPRESSION
    "triangle 0 at t = 2[\r\n]+the click is on the square[\r\n]+it snaps to \\(-1, 1, 0\\)")
endif()
