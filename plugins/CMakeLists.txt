add_library(riffle_plugin_common STATIC common/backend.cpp common/nest.cpp)
target_link_libraries(riffle_plugin_common PUBLIC riffle_internal fmt::fmt Boost::headers)

add_subdirectory(cpu)
add_subdirectory(gpu)

find_package(CUDAToolkit QUIET GLOBAL)
if(TARGET CUDA::nvrtc)
  add_subdirectory(cuda)
else()
  message(STATUS "No CUDA Toolkit with NVRTC: the cuda plugin is left out")
endif()

add_subdirectory(rocm)
