# HIP's own CMake package asks for its compiler, which host code does not need.
set(roots ENV ROCM_PATH /opt/rocm)
find_path(RIFFLE_HIP_INCLUDE hip/hiprtc.h HINTS ${roots} PATH_SUFFIXES include)
find_path(RIFFLE_COMGR_INCLUDE amd_comgr.h
  HINTS ${roots} PATH_SUFFIXES include/amd_comgr include amd_comgr)
find_library(RIFFLE_HIP_LIBRARY amdhip64 HINTS ${roots} PATH_SUFFIXES lib)
find_library(RIFFLE_COMGR_LIBRARY amd_comgr HINTS ${roots} PATH_SUFFIXES lib)
if(NOT (RIFFLE_HIP_INCLUDE AND RIFFLE_COMGR_INCLUDE AND RIFFLE_HIP_LIBRARY AND RIFFLE_COMGR_LIBRARY))
  message(STATUS "No HIP with hipRTC and comgr: the rocm plugin is left out")
  return()
endif()
# Early HIP 5 has hipRTC in the runtime's library, and HIP 7 only in one of its own.
cmake_path(GET RIFFLE_HIP_LIBRARY PARENT_PATH libraries)
find_library(RIFFLE_HIPRTC_LIBRARY NAMES hiprtc amdhip64 PATHS ${libraries} NO_DEFAULT_PATH)

# The code that serves any platform of HIP.
add_library(riffle_hip_host INTERFACE)
target_sources(riffle_hip_host INTERFACE
  arch.cpp compiler.cpp device.cpp device_info.cpp hip.cpp module.cpp plugin.cpp)
target_include_directories(riffle_hip_host SYSTEM INTERFACE ${RIFFLE_HIP_INCLUDE})
target_link_libraries(riffle_hip_host INTERFACE riffle_gpu ${CMAKE_DL_LIBS})

add_library(riffle_rocm_objects OBJECT toolchain.cpp)
riffle_embed(riffle_rocm_objects intrinsics.h)
target_compile_definitions(riffle_rocm_objects PRIVATE __HIP_PLATFORM_AMD__)
target_include_directories(riffle_rocm_objects SYSTEM PRIVATE ${RIFFLE_COMGR_INCLUDE})
target_link_libraries(riffle_rocm_objects PRIVATE riffle_hip_host)

riffle_add_plugin(rocm $<TARGET_OBJECTS:riffle_rocm_objects>)
target_link_libraries(riffle_rocm PRIVATE
  riffle_gpu ${RIFFLE_HIPRTC_LIBRARY} ${RIFFLE_HIP_LIBRARY} ${RIFFLE_COMGR_LIBRARY} ${CMAKE_DL_LIBS})
