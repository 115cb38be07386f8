function(voxhood_library target)
  add_library(${target} STATIC ${ARGN})
  target_include_directories(${target} PRIVATE src)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  voxhood_warn(${target})
endfunction()

# The headers need C++20 in .cu files too. Before 3.25.2, CMake cannot ask nvcc for it by name.
add_library(voxhood_cuda_standard INTERFACE)
target_compile_options(voxhood_cuda_standard INTERFACE $<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>)

voxhood_library(voxhood
  src/backend/backend.cpp
  src/backend/strided_array.cpp
  src/cpu/build.cpp
  src/cpu/executor.cpp
  src/cpu/queries.cpp
  src/grid/build_status.cpp
  src/grid/grid.cpp
  src/grid/grid_space.cpp
  src/grid/statistics.cpp
  src/query/contains.cpp
  src/query/gather.cpp
  src/voxelize/voxelizer.cpp
  src/voxelize/workspace.cpp)
add_library(voxhood::voxhood ALIAS voxhood)
target_include_directories(voxhood PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(voxhood PUBLIC cxx_std_20)
target_link_libraries(voxhood PUBLIC voxhood_cuda_standard)
target_link_libraries(voxhood PRIVATE OpenMP::OpenMP_CXX)

if(VOXHOOD_WITH_CUDA)
  target_sources(voxhood PRIVATE
    src/gpu/contains.cu
    src/gpu/executor.cu
    src/gpu/gather.cu
    src/gpu/pack.cu
    src/gpu/prepare.cu
    src/gpu/rasterize.cu)
  target_compile_definitions(voxhood PRIVATE VOXHOOD_WITH_CUDA)
  target_link_libraries(voxhood PRIVATE CUDA::cudart_static $<BUILD_INTERFACE:CCCL::CUB>)
endif()

if(VOXHOOD_IO)
  find_package(tinyobjloader REQUIRED)
  voxhood_library(voxhood_io
    src/io/mesh.cpp
    src/io/obj.cpp
    src/io/obj_text.cpp
    src/io/replace_file.cpp
    src/io/triangulate.cpp
    src/io/voxel_file.cpp)
  add_library(voxhood::io ALIAS voxhood_io)
  # The float build rounds survey coordinates by whole voxels.
  target_link_libraries(voxhood_io PUBLIC voxhood::voxhood PRIVATE tinyobjloader::tinyobjloader_double)
endif()
