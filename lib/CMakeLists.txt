function(voxhood_library target)
  add_library(${target} STATIC ${ARGN})
  target_include_directories(${target} PRIVATE src)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  voxhood_warn(${target})
  # A subproject builds only what its parent links.
  if(NOT PROJECT_IS_TOP_LEVEL AND NOT VOXHOOD_INSTALL)
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()

# The headers need C++20 in .cu files too. Before 3.25.2, CMake cannot ask nvcc for it by name.
add_library(voxhood_cuda_standard INTERFACE)
target_compile_options(voxhood_cuda_standard INTERFACE $<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>)

add_library(voxhood_map INTERFACE)
add_library(voxhood::map ALIAS voxhood_map)
target_include_directories(voxhood_map INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(voxhood_map INTERFACE cxx_std_20)
target_compile_options(voxhood_map INTERFACE $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${OpenMP_CXX_FLAGS}>)
target_link_libraries(voxhood_map INTERFACE voxhood_cuda_standard OpenMP::OpenMP_CXX)

voxhood_library(voxhood
  src/backend/backend.cpp
  src/backend/strided_array.cpp
  src/cpu/build.cpp
  src/cpu/contains.cpp
  src/cpu/executor.cpp
  src/cpu/gather.cpp
  src/edit/edit_space.cpp
  src/edit/editor.cpp
  src/edit/operations.cpp
  src/grid/build_status.cpp
  src/grid/grid.cpp
  src/grid/grid_space.cpp
  src/grid/host_table.cpp
  src/grid/statistics.cpp
  src/query/contains.cpp
  src/query/gather.cpp
  src/voxelize/mesh_input.cpp
  src/voxelize/scene.cpp
  src/voxelize/voxelizer.cpp
  src/voxelize/workspace.cpp)
voxhood_portable_sources(voxhood
  src/collision/contacts.cpp
  src/collision/grids.cpp
  src/collision/overlaps.cpp
  src/collision/pairs.cpp
  src/collision/rays.cpp
  src/collision/sweeps.cpp
  src/edit/aging_grid.cpp
  src/edit/enqueue_edit.cpp
  src/edit/enqueue_operation.cpp
  src/neighbors/find_neighbors.cpp
  src/neighbors/neighbor_search.cpp
  src/query/attributes.cpp
  src/query/index.cpp
  src/query/list_box.cpp
  src/query/morton_order.cpp
  src/voxelize/pipeline.cpp)
add_library(voxhood::voxhood ALIAS voxhood)
target_include_directories(voxhood PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(voxhood PUBLIC cxx_std_20)
target_link_libraries(voxhood PUBLIC voxhood_cuda_standard)
target_link_libraries(voxhood PRIVATE voxhood::map)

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

if(VOXHOOD_BASELINES)
  voxhood_library(voxhood_baselines
    src/baselines/glsl_block.cpp
    src/baselines/perfect_hash.cpp
    src/baselines/perfect_offsets.cpp)
  add_library(voxhood::baselines ALIAS voxhood_baselines)
  voxhood_portable_sources(voxhood_baselines
    src/baselines/cuckoo_hash.cpp
    src/baselines/probing_hash.cpp
    src/baselines/robin_hood.cpp
    src/baselines/sorted_array.cpp
    src/baselines/table.cpp
    src/baselines/voxel_table.cpp)
  target_link_libraries(voxhood_baselines PUBLIC voxhood::voxhood PRIVATE voxhood::map)
endif()

if(VOXHOOD_GL)
  # Only for types and constants: the functions come from the renderer's loader.
  find_path(GL_HEADERS GL/glext.h)
endif()
if(VOXHOOD_GL AND NOT GL_HEADERS)
  message(STATUS "voxhood: GL/glext.h was not found, so voxhood::gl is not built")
elseif(VOXHOOD_GL)
  voxhood_library(voxhood_gl
    src/gl/context.cpp
    src/gl/functions.cpp
    src/gl/grid_buffer.cpp
    src/gl/interop.cpp
    src/gl/shared_grid.cpp
    src/gl/shared_mesh.cpp)
  add_library(voxhood::gl ALIAS voxhood_gl)
  voxhood_embed(voxhood_gl ${PROJECT_SOURCE_DIR}/shaders/voxhood.glsl)
  target_include_directories(voxhood_gl SYSTEM PRIVATE ${GL_HEADERS})
  target_link_libraries(voxhood_gl PUBLIC voxhood::voxhood)
  if(VOXHOOD_WITH_CUDA)
    target_sources(voxhood_gl PRIVATE src/gl/cuda_buffer.cpp)
    target_compile_definitions(voxhood_gl PRIVATE VOXHOOD_WITH_CUDA)
    target_link_libraries(voxhood_gl PRIVATE CUDA::cudart_static)
  endif()
endif()

if(VOXHOOD_IO)
  find_package(tinyobjloader REQUIRED)
  find_package(glm REQUIRED)
  find_package(nlohmann_json REQUIRED)
  find_package(TinyGLTF REQUIRED)
  find_package(ZLIB REQUIRED)
  voxhood_library(voxhood_io
    src/io/binvox.cpp
    src/io/bytes.cpp
    src/io/csv.cpp
    src/io/encoding.cpp
    src/io/face_files.cpp
    src/io/faces.cpp
    src/io/gltf/accessors.cpp
    src/io/gltf/document.cpp
    src/io/gltf/nodes.cpp
    src/io/gltf/rig.cpp
    src/io/gltf/scene.cpp
    src/io/gltf/schema.cpp
    src/io/gltf/shape.cpp
    src/io/gltf/track.cpp
    src/io/mesh.cpp
    src/io/model.cpp
    src/io/obj.cpp
    src/io/obj_text.cpp
    src/io/ply.cpp
    src/io/ply_header.cpp
    src/io/read.cpp
    src/io/replace_file.cpp
    src/io/stl.cpp
    src/io/text.cpp
    src/io/triangulate.cpp
    src/io/vox.cpp
    src/io/vxh.cpp
    src/io/write.cpp)
  add_library(voxhood::io ALIAS voxhood_io)
  target_link_libraries(voxhood_io PUBLIC voxhood::voxhood PRIVATE
    $<BUILD_INTERFACE:glm::glm> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> TinyGLTF::TinyGLTF ZLIB::ZLIB
    # The float build rounds survey coordinates by whole voxels.
    tinyobjloader::tinyobjloader_double)
endif()
