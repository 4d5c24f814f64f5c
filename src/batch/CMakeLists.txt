raypick_add_layer(batch
  box_hits.cpp call.cpp fan_balance.cpp planner.cpp raycast.cpp run_kernels.cpp section_caps.cpp
  trace.cpp trial.cpp order/binning.cpp order/coherence.cpp order/point_order.cpp
  order/scanlines.cpp order/sorted_directions.cpp)
