add_library(riffle_cache STATIC disk_store.cpp entry.cpp kernel_cache.cpp)
target_link_libraries(riffle_cache
  PUBLIC riffle_internal Threads::Threads
  PRIVATE PkgConfig::xxhash fmt::fmt)
