add_library(riffle_gpu STATIC
  device.cpp policy.cpp program.cpp stand_in.cpp two_way_layout.cpp two_way_plan.cpp)
file(GLOB kernels CONFIGURE_DEPENDS kernels/*.h)
riffle_embed(riffle_gpu ${kernels})
target_link_libraries(riffle_gpu PUBLIC riffle_plugin_common)
