# This is a program of its own, so that it is quick to build and run for any compiler and CPU.
raypick_add_test(golden
  SOURCES drawn.cpp instruction_set_test.cpp queries_test.cpp rays_test.cpp sensors.cpp workload.cpp
  LIBRARIES raypick::oracle raypick_scenes)

foreach(isa IN LISTS raypick_instruction_sets)
  add_test(NAME golden_${isa} COMMAND test_golden --test-suite-exclude=heavy)
  set_tests_properties(golden_${isa} PROPERTIES
    ENVIRONMENT RAYPICK_ISA=${isa}
    SKIP_REGULAR_EXPRESSION "THREW exception: RAYPICK_ISA is '${isa}', but this CPU runs only")
endforeach()
