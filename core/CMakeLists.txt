find_package(PkgConfig REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET GLOBAL libxxhash)

add_subdirectory(cache)
add_subdirectory(config)

add_library(riffle SHARED
  arguments.cpp buckets.cpp buffer.cpp call.cpp device.cpp event.cpp explain.cpp fault_record.cpp memory_pool.cpp partition.cpp
  permute.cpp plan.cpp plan_cache.cpp plugin_device.cpp plugin_loader.cpp runtime.cpp signature.cpp stream.cpp
  stream_state.cpp type.cpp
  host/arena.cpp host/crew.cpp host/host_call.cpp host/host_table.cpp host/lane.cpp host/layout.cpp
  host/pipeline.cpp host/placement.cpp
  operators/bucket_functions.cpp operators/comparison.cpp operators/op.cpp operators/source.cpp)
add_library(riffle::riffle ALIAS riffle)
riffle_embed(riffle operators/prelude.h)
set_target_properties(riffle PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_compile_features(riffle PUBLIC cxx_std_20)
target_compile_definitions(riffle PRIVATE RIFFLE_VERSION="${PROJECT_VERSION}")
target_include_directories(riffle PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(riffle PRIVATE riffle_internal riffle_cache riffle_config Boost::headers
  fmt::fmt PkgConfig::xxhash Threads::Threads ${CMAKE_DL_LIBS})
