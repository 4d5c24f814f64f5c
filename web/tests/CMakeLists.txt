# The golden hashes and the lane operations, in both forms. The emulated golden test is the usual one.
add_executable(test_golden_fused $<TARGET_OBJECTS:test_golden>)
add_dependencies(test_golden_fused test_golden)
target_link_libraries(test_golden_fused PRIVATE
  raypick_wasm_fused raypick_test_main raypick::oracle raypick_scenes)
set(golden_emulated test_golden)
set(golden_fused test_golden_fused)

foreach(form fused emulated)
  raypick_add_for_isa(lanes_${form} wasm lanes_test.cpp)
  target_link_libraries(lanes_${form} PRIVATE raypick::raypick doctest::doctest)
  target_include_directories(lanes_${form} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/../../tests)
  add_executable(test_lanes_${form})
  target_link_libraries(test_lanes_${form} PRIVATE lanes_${form} raypick_test_main raypick::raypick)
  add_test(NAME wasm_lanes_${form} COMMAND test_lanes_${form})

  # The program cannot see the environment, so it is told which kernels it must have.
  target_link_options(${golden_${form}} PRIVATE
    --pre-js=${CMAKE_CURRENT_BINARY_DIR}/expect_${form}.js -sEXPORTED_RUNTIME_METHODS=ENV)
  file(CONFIGURE OUTPUT expect_${form}.js
       CONTENT "Module.preRun = [() => { ENV.RAYPICK_ISA = 'wasm_${form}'; }];\n")
  add_test(NAME wasm_golden_${form} COMMAND ${golden_${form}})
endforeach()
target_compile_options(lanes_fused PRIVATE -mrelaxed-simd)

add_custom_target(wasm_tests)
add_dependencies(wasm_tests test_golden_fused test_lanes_fused test_lanes_emulated c_layouts)
