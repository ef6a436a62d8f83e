add_library(riffle_gpu STATIC
  bucket_passes.cpp bucket_plan.cpp device.cpp histogram_plan.cpp kernel_text.cpp permute_plan.cpp
  policy.cpp program.cpp stand_in.cpp table.cpp two_way_plan.cpp)
file(GLOB kernels CONFIGURE_DEPENDS kernels/*.h)
riffle_embed(riffle_gpu ${kernels})
target_link_libraries(riffle_gpu PUBLIC riffle_plugin_common Threads::Threads)
