if(NOT CUDAToolkit_NVCC_EXECUTABLE)
  message(STATUS "No nvcc: the CUDA benchmark is left out")
  return()
endif()
set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
set(CMAKE_CUDA_ARCHITECTURES 90 CACHE STRING "The GPUs that the CUDA benchmark's peers are built for")
enable_language(CUDA)
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)  # CMake learns this in 3.25.2.

riffle_sources(peers *.cu)
add_library(riffle_cub_peers STATIC ${peers})
set_target_properties(riffle_cub_peers PROPERTIES CUDA_STANDARD 20 CUDA_EXTENSIONS OFF)
if(RIFFLE_CCCL_INCLUDE_DIR)
  # As a plain -I, so that it comes before the toolkit's own copy.
  target_compile_options(riffle_cub_peers PRIVATE -I${RIFFLE_CCCL_INCLUDE_DIR})
endif()
target_link_libraries(riffle_cub_peers PUBLIC riffle riffle_internal CUDA::cuda_driver)

riffle_sources(sources *.cpp)
add_executable(riffle_bench_cuda ${sources})
target_link_libraries(riffle_bench_cuda
  PRIVATE riffle_bench_graphs riffle_cub_peers CUDA::cublas CUDA::cusparse)
