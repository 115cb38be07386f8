# Enables CUDA if it is wanted and there, and sets VOXHOOD_WITH_CUDA.

set(VOXHOOD_WITH_CUDA OFF)
if(NOT VOXHOOD_CUDA)
  message(STATUS "voxhood: CUDA is turned off; everything will run on the CPU")
  return()
endif()

if(VOXHOOD_NATIVE AND UNIX AND NOT CMAKE_CUDA_COMPILER)
  execute_process(COMMAND ${PROJECT_SOURCE_DIR}/scripts/choose-cuda OUTPUT_VARIABLE choice OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(choice MATCHES "^([^ ]+) (.+)$")
    set(ENV{CUDAARCHS} "${CMAKE_MATCH_1}")
    set(ENV{CUDACXX} "${CMAKE_MATCH_2}")
  endif()
endif()

include(CheckLanguage)
check_language(CUDA)
if(NOT CMAKE_CUDA_COMPILER)
  # Look again next time, in case a toolkit was installed since.
  unset(CMAKE_CUDA_COMPILER CACHE)
  message(STATUS "voxhood: no CUDA compiler found; everything will run on the CPU")
  return()
endif()

# Enabling the language sets the variable to the compiler's own default.
set(has_architectures "${CMAKE_CUDA_ARCHITECTURES}$ENV{CUDAARCHS}")
enable_language(CUDA)
if(has_architectures STREQUAL "")
  # Code for 80 also runs on 86 and 89. Any other GPU compiles the PTX for 90 when it loads it, which is slow.
  set(architectures 75-real 80-real 90)
  if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.8)
    list(APPEND architectures 120-real)
  endif()
  set(CMAKE_CUDA_ARCHITECTURES ${architectures} CACHE STRING "The GPUs to build for" FORCE)
endif()
if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12.4)
  message(WARNING "voxhood needs CUDA 12.4 or later, not ${CMAKE_CUDA_COMPILER_VERSION}; "
                  "everything will run on the CPU")
  return()
endif()
message(STATUS "voxhood: CUDA ${CMAKE_CUDA_COMPILER_VERSION}, for the architectures ${CMAKE_CUDA_ARCHITECTURES}")

set(CMAKE_CUDA_RUNTIME_LIBRARY Static)

# It is not cached, so that a later build in the same folder cannot keep slow kernels unnoticed.
if("$ENV{VOXHOOD_UNOPTIMIZED_KERNELS}")
  message(STATUS "voxhood: GPU code is not optimised, because VOXHOOD_UNOPTIMIZED_KERNELS is set")
  if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 13.0)
    add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:--Ofast-compile=max>)
  else()
    add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:-Xptxas=-O0>)
  endif()
endif()

find_package(CUDAToolkit REQUIRED)
set(VOXHOOD_WITH_CUDA ON)
