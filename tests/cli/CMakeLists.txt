# These run the program as a user does. Set RAYPICK_PROGRAM to run them on an installed copy.
if(NOT RAYPICK_TEST_PYTHON)
  find_program(raypick_path_python python3)
  foreach(python ${raypick_path_python} /usr/bin/python3)
    execute_process(COMMAND ${python} -c "import numpy, PIL, pytest"
                    RESULT_VARIABLE missing OUTPUT_QUIET ERROR_QUIET)
    if(missing EQUAL 0)
      set(RAYPICK_TEST_PYTHON ${python} CACHE FILEPATH "A Python with pytest, NumPy and Pillow")
      break()
    endif()
  endforeach()
endif()

add_test(NAME cli COMMAND ${RAYPICK_TEST_PYTHON} -B -m pytest -q -p no:cacheprovider
                          ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(cli PROPERTIES ENVIRONMENT RAYPICK_PROGRAM=$<TARGET_FILE:raypick_cli>)
if(NOT RAYPICK_TEST_PYTHON)
  message(STATUS "The program's tests are disabled: no python3 has pytest, NumPy and Pillow")
  set_tests_properties(cli PROPERTIES DISABLED ON)
endif()
