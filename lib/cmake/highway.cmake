# Highway compiles the CPU's vector routines for several instruction sets, and tells which the processor has. Without
# it, the steps that both back ends share give the same bytes.

# MinGW's GCC misaligns vectors on the stack, and the routines have not been tried with MSVC.
if(WIN32)
  set(tries_highway OFF)
else()
  set(tries_highway ON)
endif()
option(VOXHOOD_HIGHWAY "Use vector instructions on the CPU if Highway is installed" ${tries_highway})
if(VOXHOOD_HIGHWAY)
  find_package(hwy 1.0.3 CONFIG QUIET)
  if(NOT hwy_FOUND)
    message(STATUS "voxhood: Highway was not found, so the CPU back end is slower")
  endif()
endif()
if(VOXHOOD_HIGHWAY AND hwy_FOUND)
  set(VOXHOOD_WITH_HIGHWAY ON)
else()
  set(VOXHOOD_WITH_HIGHWAY OFF)
endif()
set(VOXHOOD_WITH_HIGHWAY ${VOXHOOD_WITH_HIGHWAY} PARENT_SCOPE)

# These sources are in no group, since Highway takes one file through its targets for each translation unit.
function(voxhood_vector_sources part)
  target_sources(${part} PRIVATE ${ARGN})
  set_property(SOURCE ${ARGN} PROPERTY COMPILE_OPTIONS "${rounding_options}")
  if(VOXHOOD_WITH_HIGHWAY)
    set_property(SOURCE ${ARGN} PROPERTY COMPILE_DEFINITIONS VOXHOOD_WITH_HIGHWAY)
    target_link_libraries(${part} PRIVATE hwy::hwy)
  endif()
endfunction()

voxhood_vector_sources(voxhood_part_build
  src/exec/vector_target.cpp
  src/raster/prepare_vectors.cpp
  src/voxelize/cover_vectors.cpp
  src/query/contains_vectors.cpp)
voxhood_vector_sources(voxhood_part_field src/field/band/band_vectors.cpp src/field/sample_vectors.cpp)
voxhood_vector_sources(voxhood_part_rest src/collision/ray_vectors.cpp)
if(VOXHOOD_WITH_HIGHWAY)
  target_link_libraries(voxhood PRIVATE hwy::hwy)
endif()
