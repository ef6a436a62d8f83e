# The rocm plugin's host code on HIP's NVIDIA platform, so that an NVIDIA GPU can run it.
# docs/rocm.md has the command. The shim joins HIP 5's headers to CUDA 13's.
if(NOT (TARGET riffle_rocm AND TARGET riffle_cuda))
  return()
endif()
find_package(CUDAToolkit 13 QUIET)
file(STRINGS ${RIFFLE_HIP_INCLUDE}/hip/hip_version.h hip_5_2 REGEX "_(MAJOR 5|MINOR 2)$")
if(NOT (CUDAToolkit_FOUND AND hip_5_2 MATCHES "MAJOR.*MINOR" AND TARGET CUDA::cuda_driver))
  message(STATUS "No HIP 5.2 with CUDA 13: the rocm plugin is not built for NVIDIA")
  return()
endif()

riffle_add_plugin(rocm_on_nvidia toolchain.cpp)
set_target_properties(riffle_rocm_on_nvidia PROPERTIES
  OUTPUT_NAME riffle-rocm LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/hip_on_nvidia)
add_dependencies(riffle_rocm_on_nvidia riffle_cuda)  # It embeds the intrinsics.
target_compile_definitions(riffle_rocm_on_nvidia PRIVATE __HIP_PLATFORM_NVIDIA__)
target_compile_options(riffle_rocm_on_nvidia PRIVATE -include ${CMAKE_CURRENT_SOURCE_DIR}/shim.h)
target_link_libraries(riffle_rocm_on_nvidia PRIVATE
  riffle_hip_host CUDA::cudart_static CUDA::cuda_driver CUDA::nvrtc)
