function(voxhood_library target kind)
  add_library(${target} ${kind} ${ARGN})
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
target_link_libraries(voxhood_map INTERFACE voxhood_cuda_standard OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})
if(MINGW)
  include(cmake/mingw_fma.cmake)
endif()

# voxhood::voxhood is one archive of several parts. The demo and the tool link only the parts that they need, so that
# a first run does not wait for all kernels to compile.
function(voxhood_part target)
  voxhood_library(${target} OBJECT)
  target_link_libraries(${target} PUBLIC voxhood::map)
  if(VOXHOOD_WITH_CUDA)
    target_link_libraries(${target} PUBLIC CUDA::cudart_static)
  endif()
endfunction()

voxhood_part(voxhood_part_build)
voxhood_source_group(voxhood_part_build build_kernels PORTABLE
  src/exec/backend.cpp
  src/table/index_scan.cpp
  src/layers/transfer.cpp
  src/raster/build_steps.cpp
  src/grid/index.cpp
  src/voxelize/pipeline.cpp)
voxhood_source_group(voxhood_part_build color PORTABLE
  src/voxelize/color/appearance_upload.cpp
  src/voxelize/color/color_steps.cpp)
voxhood_source_group(voxhood_part_build repair PORTABLE src/voxelize/solid/repair.cpp)
voxhood_source_group(voxhood_part_build query PORTABLE
  src/grid/layer_queries.cpp
  src/query/attributes.cpp
  src/query/contains.cpp
  src/query/gather.cpp
  src/query/list_box.cpp)
voxhood_source_group(voxhood_part_build grid
  src/exec/strided_array.cpp
  src/layers/channels.cpp
  src/layers/find_layer.cpp
  src/raster/mesh_input.cpp
  src/grid/build_status.cpp
  src/grid/grid.cpp
  src/grid/grid_layers.cpp
  src/grid/grid_space.cpp
  src/grid/host_table.cpp
  src/grid/sharer_list.cpp
  src/grid/statistics.cpp
  src/voxelize/color/check_materials.cpp
  src/voxelize/passes_cpu.cpp
  src/voxelize/scene.cpp
  src/voxelize/voxelizer.cpp
  src/voxelize/workspace.cpp
  src/edit/edit_scratch.cpp
  src/field/distance_field.cpp)

voxhood_part(voxhood_part_sort)
voxhood_source_group(voxhood_part_sort sorting PORTABLE
  src/layers/lists.cpp
  src/layers/scatter.cpp
  src/voxelize/scatter_layer.cpp
  src/query/morton_order.cpp
  src/neighbors/find_neighbors.cpp
  src/neighbors/neighbor_finder.cpp
  src/neighbors/neighbor_search.cpp)

voxhood_part(voxhood_part_field)
voxhood_source_group(voxhood_part_field field_band PORTABLE src/field/band/band_pipeline.cpp src/field/estimate.cpp)
voxhood_source_group(voxhood_part_field field_operations PORTABLE src/field/operations/enqueue_operation.cpp)
voxhood_source_group(voxhood_part_field field_queries PORTABLE
  src/field/field_queries.cpp
  src/field/extract/mesh_extractor.cpp)
voxhood_source_group(voxhood_part_field field
  src/field/field_builder.cpp
  src/field/field_scratch.cpp
  src/field/band/measure_cpu.cpp
  src/field/extract/cases.cpp
  src/field/operations/checks.cpp)

voxhood_part(voxhood_part_contact)
voxhood_source_group(voxhood_part_contact field_contacts PORTABLE
  src/field/contact/field_bodies.cpp
  src/field/contact/shape_contacts.cpp
  src/field/contact/shape_sweeps.cpp)
target_sources(voxhood_part_contact PRIVATE src/field/contact/convex_hull.cpp)

voxhood_part(voxhood_part_triangles)
voxhood_source_group(voxhood_part_triangles triangles PORTABLE
  src/triangles/index_state.cpp
  src/triangles/pair_finder.cpp
  src/triangles/triangle_index.cpp
  src/triangles/triangle_queries.cpp)

# Both back ends must round alike, so only an explicit std::fma may fuse. The other flags let loops vectorise.
set(rounding -ffp-contract=off -fno-math-errno -fno-trapping-math)
if(CMAKE_CXX_COMPILER_ID STREQUAL MSVC)
  set(rounding /fp:precise)  # Since Visual Studio 2022, it does not fuse.
elseif(MSVC)
  list(TRANSFORM rounding PREPEND /clang:)
endif()
list(JOIN rounding , rounding_for_nvcc)
set(rounding_options
  "$<$<COMPILE_LANGUAGE:CXX>:${rounding}>"
  "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:--fmad=false;-Xcompiler=${rounding_for_nvcc}>")
set(VOXHOOD_ROUNDING_OPTIONS "${rounding_options}" PARENT_SCOPE)
foreach(part voxhood_part_field voxhood_part_contact voxhood_part_triangles)
  target_compile_options(${part} PRIVATE "${rounding_options}")
endforeach()
set_property(SOURCE ${CMAKE_CURRENT_BINARY_DIR}/groups/color.cpp PROPERTY COMPILE_OPTIONS "${rounding_options}")

voxhood_part(voxhood_part_pieces)
voxhood_source_group(voxhood_part_pieces pieces PORTABLE
  src/pieces/mass.cpp
  src/pieces/piece_finder.cpp
  src/pieces/piece_scratch.cpp)

voxhood_part(voxhood_part_rest)
voxhood_source_group(voxhood_part_rest contacts PORTABLE src/collision/contacts.cpp)
voxhood_source_group(voxhood_part_rest collision PORTABLE
  src/collision/grids.cpp
  src/collision/overlaps.cpp
  src/collision/pairs.cpp
  src/collision/sweeps.cpp)
voxhood_source_group(voxhood_part_rest rays_and_floats PORTABLE src/collision/float_shapes.cpp src/collision/rays.cpp)
set_property(SOURCE ${CMAKE_CURRENT_BINARY_DIR}/groups/rays_and_floats.cpp PROPERTY COMPILE_OPTIONS "${rounding_options}")
voxhood_source_group(voxhood_part_rest edit_kernels PORTABLE
  src/edit/aging_grid.cpp
  src/edit/enqueue_edit.cpp
  src/edit/enqueue_operation.cpp
  src/pieces/split.cpp
  src/interop/block_copy.cpp)
voxhood_source_group(voxhood_part_rest edit
  src/edit/add_layer.cpp
  src/edit/editor.cpp
  src/edit/operations.cpp)
include(cmake/shader_blocks.cmake)

voxhood_library(voxhood STATIC
  $<TARGET_OBJECTS:voxhood_part_build> $<TARGET_OBJECTS:voxhood_part_sort>
  $<TARGET_OBJECTS:voxhood_part_field> $<TARGET_OBJECTS:voxhood_part_contact>
  $<TARGET_OBJECTS:voxhood_part_pieces> $<TARGET_OBJECTS:voxhood_part_triangles> $<TARGET_OBJECTS:voxhood_part_rest>)
add_library(voxhood::voxhood ALIAS voxhood)
target_include_directories(voxhood PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(voxhood PUBLIC cxx_std_20)
target_link_libraries(voxhood PUBLIC voxhood_cuda_standard)
target_link_libraries(voxhood PRIVATE voxhood::map)
if(VOXHOOD_WITH_CUDA)
  target_link_libraries(voxhood PRIVATE CUDA::cudart_static)
endif()
include(cmake/highway.cmake)

if(VOXHOOD_BASELINES)
  voxhood_library(voxhood_baselines STATIC)
  add_library(voxhood::baselines ALIAS voxhood_baselines)
  voxhood_source_group(voxhood_baselines baselines
    src/baselines/glsl_block.cpp
    src/baselines/perfect_hash.cpp
    src/baselines/perfect_offsets.cpp)
  voxhood_source_group(voxhood_baselines baseline_kernels PORTABLE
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
  voxhood_library(voxhood_gl STATIC)
  voxhood_source_group(voxhood_gl gl
    src/interop/gl/context.cpp
    src/interop/gl/functions.cpp
    src/interop/gl/interop.cpp
    src/interop/gl/ranges.cpp
    src/interop/gl/shared_field.cpp
    src/interop/gl/shared_grid.cpp
    src/interop/gl/shared_mesh.cpp)
  add_library(voxhood::gl ALIAS voxhood_gl)
  target_include_directories(voxhood_gl SYSTEM PRIVATE ${GL_HEADERS})
  target_link_libraries(voxhood_gl PUBLIC voxhood::voxhood)
  if(VOXHOOD_WITH_CUDA)
    target_sources(voxhood_gl PRIVATE src/interop/gl/cuda_buffer.cpp)
    target_compile_definitions(voxhood_gl PRIVATE VOXHOOD_WITH_CUDA)
    target_link_libraries(voxhood_gl PRIVATE CUDA::cudart_static)
  endif()
endif()

include(cmake/vulkan.cmake)

if(VOXHOOD_IO OR VOXHOOD_PYTHON)
  include(cmake/vxh.cmake)
endif()

if(VOXHOOD_IO)
  find_package(glm REQUIRED)
  find_package(nlohmann_json REQUIRED)
  voxhood_library(voxhood_part_io OBJECT)
  set(io_libraries "")
  set(io_packages "")  # What users of the installed library must find again.
  set(write_libraries "")
  include(cmake/compile_header.cmake)
  include(cmake/mesh_files.cmake)
  include(cmake/gltf.cmake)
  include(cmake/voxel_files.cmake)
  list(JOIN io_packages " " io_packages)
  set(VOXHOOD_IO_PACKAGES ${io_packages} PARENT_SCOPE)
  target_link_libraries(voxhood_part_io PUBLIC voxhood::map PRIVATE glm::glm nlohmann_json::nlohmann_json ${io_libraries})

  voxhood_library(voxhood_io STATIC
    $<TARGET_OBJECTS:voxhood_part_vxh> $<TARGET_OBJECTS:voxhood_part_io> $<TARGET_OBJECTS:voxhood_part_write>)
  add_library(voxhood::io ALIAS voxhood_io)
  target_link_libraries(voxhood_io PUBLIC voxhood::voxhood PRIVATE ${io_libraries} ${write_libraries})
endif()
