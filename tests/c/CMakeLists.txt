add_library(c_layouts OBJECT layouts.c)
target_link_libraries(c_layouts PRIVATE raypick::c)
target_compile_options(c_layouts PRIVATE -Wall -Wextra -pedantic-errors -Werror)
set_target_properties(c_layouts PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF UNITY_BUILD OFF)

raypick_add_test(c SOURCES answers_test.cpp errors_test.cpp LIBRARIES raypick::c c_layouts)

if(NOT CMAKE_CROSSCOMPILING AND NOT APPLE AND NOT WIN32)
  raypick_add_pytest(c_abi FOLDER tests/c
    ENVIRONMENT RAYPICK_C_LIBRARY=$<TARGET_FILE:raypick_c> NM=${CMAKE_NM})
endif()
