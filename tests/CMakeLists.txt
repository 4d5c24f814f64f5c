find_package(doctest REQUIRED)

add_library(raypick_test_main OBJECT main.cpp)
raypick_configure(raypick_test_main)
target_link_libraries(raypick_test_main PUBLIC doctest::doctest)

# raypick_add_test(NAME SOURCES ... LIBRARIES ...) makes the doctest program test_NAME.
function(raypick_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(test_${name} ${arg_SOURCES})
  raypick_configure(test_${name})
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  # Test code is long and runs once, so it is quicker to leave most of it unoptimised.
  target_compile_options(test_${name} PRIVATE -Og)
  target_compile_definitions(test_${name} PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
  target_link_libraries(test_${name} PRIVATE raypick_test_main raypick::raypick ${arg_LIBRARIES})
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

foreach(part scenes core pick editor io oracle stress cli)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${part}/CMakeLists.txt)
    add_subdirectory(${part})
  endif()
endforeach()
