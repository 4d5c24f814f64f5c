if(NOT Python_EXECUTABLE)
  return()
endif()

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
add_custom_command(OUTPUT examples.cpp
  COMMAND ${Python_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/blocks.py examples.cpp
  DEPENDS blocks.py ${pages})

add_executable(doc_examples main.cpp ${CMAKE_CURRENT_BINARY_DIR}/examples.cpp)
raypick_configure(doc_examples)
set_target_properties(doc_examples PROPERTIES UNITY_BUILD OFF)
target_include_directories(doc_examples PRIVATE ${PROJECT_SOURCE_DIR}/tests)
# An example may leave its result unused, and may have a scene of its own.
target_compile_options(doc_examples PRIVATE -O0 -Wno-unused -Wno-unused-parameter -Wno-shadow)
target_link_libraries(doc_examples PRIVATE raypick::io raypick::oracle)

raypick_add_pytest(docs FOLDER tests/docs ENVIRONMENT
  RAYPICK_PROGRAM=$<TARGET_FILE:raypick_cli> RAYPICK_DOC_EXAMPLES=$<TARGET_FILE:doc_examples>)
