# Enables CUDA if it is wanted and there, and sets VOXHOOD_WITH_CUDA.

set(VOXHOOD_WITH_CUDA OFF)
if(NOT VOXHOOD_CUDA)
  message(STATUS "voxhood: CUDA is turned off; everything will run on the CPU")
  return()
endif()

include(CheckLanguage)
check_language(CUDA)
if(NOT CMAKE_CUDA_COMPILER)
  # Look again next time, in case a toolkit was installed since.
  unset(CMAKE_CUDA_COMPILER CACHE)
  message(STATUS "voxhood: no CUDA compiler found; everything will run on the CPU")
  return()
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  # Code for 80 also runs on 86 and 89, and later GPUs compile that for 90 when they load it.
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90 CACHE STRING "The GPUs to build for")
endif()
enable_language(CUDA)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 13.0)
  message(WARNING "voxhood needs CUDA 13.0 or later, not ${CMAKE_CUDA_COMPILER_VERSION}; "
                  "everything will run on the CPU")
  return()
endif()

set(CMAKE_CUDA_RUNTIME_LIBRARY Static)

# It is not cached, so that a later build in the same folder cannot keep slow kernels unnoticed.
if("$ENV{VOXHOOD_UNOPTIMIZED_KERNELS}")
  message(STATUS "voxhood: GPU code is not optimised, because VOXHOOD_UNOPTIMIZED_KERNELS is set")
  add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:--Ofast-compile=max>)
endif()

find_package(CUDAToolkit REQUIRED)
find_package(CCCL REQUIRED COMPONENTS CUB HINTS ${CUDAToolkit_LIBRARY_DIR}/cmake/cccl)
set(VOXHOOD_WITH_CUDA ON)
