set(output ${PROJECT_SOURCE_DIR}/src/cli/output)
raypick_add_test(writer
  SOURCES writer_test.cpp ${output}/aligner.cpp ${output}/cell_text.cpp ${output}/output.cpp
          ${output}/writer.cpp
  LIBRARIES raypick::io fmt::fmt utf8cpp::utf8cpp)
raypick_add_system_sources(test_writer POSIX program.cpp WINDOWS program.cpp)

# These run the program as a user does. Set RAYPICK_PROGRAM to run them on an installed copy.
raypick_add_pytest(cli FOLDER tests/cli ENVIRONMENT RAYPICK_PROGRAM=$<TARGET_FILE:raypick_cli>)
