add_library(raypick_test_main OBJECT main.cpp)
raypick_configure(raypick_test_main)
target_link_libraries(raypick_test_main PUBLIC doctest::doctest)
target_compile_options(raypick_test_main PRIVATE -O0)

set(RAYPICK_TEST_ARGUMENTS "" CACHE STRING "What ctest passes to each doctest program")

# raypick_add_test(NAME SOURCES ... LIBRARIES ...) makes the doctest program test_NAME.
function(raypick_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(test_${name} ${arg_SOURCES})
  raypick_configure(test_${name})
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  # Test code is long and runs once, so it is quicker to leave most of it unoptimised.
  target_compile_options(test_${name} PRIVATE $<IF:$<CONFIG:Debug>,-O0,-Og>)
  target_compile_definitions(test_${name} PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
  target_link_libraries(test_${name} PRIVATE raypick_test_main raypick::raypick ${arg_LIBRARIES})
  add_test(NAME ${name} COMMAND test_${name} ${RAYPICK_TEST_ARGUMENTS})
endfunction()

if(NOT Python_EXECUTABLE)
  find_program(RAYPICK_PATH_PYTHON python3)
  foreach(python ${RAYPICK_PATH_PYTHON} /usr/bin/python3)
    execute_process(COMMAND ${python} -c "import numpy, PIL, pytest"
                    RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
    if(failed EQUAL 0)
      set(Python_EXECUTABLE ${python} CACHE FILEPATH "A Python with pytest, NumPy and Pillow")
      break()
    endif()
  endforeach()
endif()
if(NOT Python_EXECUTABLE)
  message(STATUS "raypick: leaving out the tests in Python, for want of pytest, NumPy and Pillow "
                 "(on Debian: apt install python3-pytest python3-numpy python3-pil)")
endif()

# raypick_add_pytest(NAME FOLDER ... ENVIRONMENT ...) runs pytest on a folder of the project.
function(raypick_add_pytest name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FOLDER" "ENVIRONMENT")
  if(Python_EXECUTABLE)
    add_test(NAME ${name} COMMAND ${Python_EXECUTABLE} -B -m pytest -q -p no:cacheprovider
                                  ${PROJECT_SOURCE_DIR}/${arg_FOLDER})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${arg_ENVIRONMENT}")
  endif()
endfunction()

add_subdirectory(core)
add_subdirectory(pick)
add_subdirectory(editor)
add_subdirectory(oracle)
add_subdirectory(stress)
add_subdirectory(headers)
if(RAYPICK_IO)
  add_subdirectory(io)
endif()
if(RAYPICK_PROGRAM)
  add_subdirectory(cli)
  add_subdirectory(docs)
endif()
