set(VOXHOOD_TEST_MESHES ${PROJECT_SOURCE_DIR}/../shared/meshes CACHE PATH
    "A folder of OBJ meshes for the tests on real meshes, which are skipped without it")

find_package(Catch2 REQUIRED)
find_package(ZLIB REQUIRED)

add_subdirectory(fuzz)

add_executable(voxhood-tests support/main.cpp)
# This source is all of Catch2 2, which sanitizers would only make slow to compile and to run.
set_property(SOURCE support/main.cpp PROPERTY COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang>:-fno-sanitize=all>)
# This group takes longest to compile. If it came last, the other cores would wait for it.
set(kernel_tests exec/failed_allocation_test.cpp map/map_batch_test.cpp map/map_test.cpp map/map_types_test.cpp)
if(VOXHOOD_WITH_CUDA)
  list(APPEND kernel_tests
    cuda/cuda_edit_test.cu cuda/cuda_field_test.cu cuda/cuda_layer_test.cu cuda/cuda_neighbor_test.cu
    cuda/cuda_piece_test.cu cuda/cuda_scene_test.cu cuda/cuda_test.cu cuda/cuda_triangle_test.cu)
endif()
voxhood_source_group(voxhood-tests kernel_tests PORTABLE ${kernel_tests})
voxhood_source_group(voxhood-tests grid_tests
  support/distances.cpp
  support/reference.cpp
  exec/device_test.cpp
  exec/memory_test.cpp
  exec/moved_from_test.cpp
  exec/thread_test.cpp
  grid/attribute_test.cpp
  grid/status_test.cpp
  grid/table_test.cpp
  query/float_point_test.cpp
  query/listing_test.cpp
  query/query_test.cpp
  neighbors/degenerate_neighbor_test.cpp
  neighbors/finder_test.cpp
  neighbors/neighbor_test.cpp
  baselines/baselines_test.cpp)
voxhood_source_group(voxhood-tests voxelize_tests
  voxelize/color_test.cpp
  voxelize/exactness_test.cpp
  voxelize/hole_test.cpp
  voxelize/point_test.cpp
  voxelize/real_mesh_test.cpp
  voxelize/repair_test.cpp
  voxelize/scene_test.cpp
  voxelize/solid_test.cpp
  voxelize/thin_test.cpp
  voxelize/voxelize_test.cpp)
voxhood_source_group(voxhood-tests collision_tests
  collision/contact_test.cpp
  collision/degenerate_test.cpp
  collision/filter_test.cpp
  collision/float_batch_test.cpp
  collision/float_query_test.cpp
  collision/grid_pair_test.cpp
  collision/ray_test.cpp
  collision/shape_test.cpp
  collision/traversal_test.cpp)
voxhood_source_group(voxhood-tests edit_tests
  edit/coarsening_test.cpp
  edit/edit_test.cpp
  edit/material_test.cpp
  edit/operation_test.cpp
  layers/layer_test.cpp
  layers/scatter_test.cpp
  layers/shader_layout_test.cpp
  layers/survival_test.cpp
  pieces/piece_test.cpp
  pieces/split_test.cpp)
voxhood_source_group(voxhood-tests field_tests
  exec/vector_target_test.cpp
  field/band_test.cpp
  field/extraction_test.cpp
  field/field_operation_test.cpp
  field/field_query_test.cpp
  field/velocity_test.cpp)
# It holds the library's floats against inline code of its own, bit for bit.
set_property(SOURCE ${CMAKE_CURRENT_BINARY_DIR}/groups/field_tests.cpp
  PROPERTY COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang>:-ffp-contract=off>)
voxhood_source_group(voxhood-tests contact_tests
  contact/convex_hull_test.cpp
  contact/field_body_test.cpp
  contact/field_contact_test.cpp
  contact/field_sweep_test.cpp
  contact/simulation_test.cpp)
voxhood_source_group(voxhood-tests triangle_tests
  triangles/hard_mesh_test.cpp
  triangles/hit_checks.cpp
  triangles/impact_test.cpp
  triangles/pair_checks.cpp
  triangles/triangle_hit_test.cpp
  triangles/triangle_index_test.cpp
  triangles/triangle_meshes.cpp
  triangles/triangle_pair_test.cpp
  triangles/triangle_reference.cpp
  triangles/triangle_scene_test.cpp)
voxhood_source_group(voxhood-tests io_tests
  io/gltf_compression_test.cpp
  io/gltf_material_test.cpp
  io/gltf_test.cpp
  io/mtl_test.cpp
  io/obj_test.cpp
  io/off_test.cpp
  io/ply_test.cpp
  io/point_file_test.cpp
  io/stl_test.cpp
  programs/cli_test.cpp
  programs/color_cli_test.cpp)
if(TARGET voxhood-bullet)
  set(bullet_test programs/bullet_test.cpp)
endif()
voxhood_source_group(voxhood-tests field_io_tests
  io/field_file_test.cpp
  io/merged_faces_test.cpp
  io/mesh_file_test.cpp
  io/vox_test.cpp
  io/voxel_file_test.cpp
  io/fixture_test.cpp
  io/vxh_test.cpp
  ${bullet_test}
  programs/cloth_test.cpp
  programs/field_cli_test.cpp
  programs/intersect_cli_test.cpp)
# The tests' own code gains little from more, and takes twice as long to compile.
target_compile_options(voxhood-tests PRIVATE $<$<CONFIG:Release>:$<IF:$<COMPILE_LANGUAGE:CXX>,-O1,-Xcompiler=-O1>>)
target_compile_definitions(voxhood-tests PRIVATE VOXHOOD_CATCH_VERSION=${Catch2_VERSION_MAJOR}
  VOXHOOD_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/io/fixtures")
target_include_directories(voxhood-tests PRIVATE . ${PROJECT_SOURCE_DIR}/lib/src)
target_link_libraries(voxhood-tests PRIVATE
  voxhood_shapes Catch2::Catch2 glm::glm nlohmann_json::nlohmann_json voxhood::baselines voxhood::map ZLIB::ZLIB)
add_dependencies(voxhood-tests voxhood-cli voxhood-cloth voxhood-demo voxhood-spheres)
voxhood_warn(voxhood-tests)

function(voxhood_test backend subject)
  add_test(NAME ${backend}.${subject} COMMAND voxhood-tests "[${subject}]" --warn NoAssertions)
  set(environment VOXHOOD_TEST_BACKEND=${backend} ${ARGN})
  set_tests_properties(${backend}.${subject} PROPERTIES
    ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77 LABELS portable)
endfunction()

foreach(backend cpu cuda)
  foreach(subject attributes baselines cli collision colors contact edit exactness field io layers map memory modes
                  neighbors pieces points query scene status table triangles voxelize)
    voxhood_test(${backend} ${subject})
  endforeach()
  voxhood_test(${backend} meshes VOXHOOD_TEST_MESHES=${VOXHOOD_TEST_MESHES})
endforeach()

voxhood_test(cuda cuda)
voxhood_test(cpu threads)
voxhood_test(cpu vectors)
voxhood_test(cpu cloth)
voxhood_test(cuda cloth)

if(TARGET voxhood-bench)
  add_dependencies(voxhood-tests voxhood-bench)
  voxhood_test(cpu bench)
  voxhood_test(cuda bench)
  if(VOXHOOD_EMBREE AND EMBREE_HEADERS AND EMBREE_LIBRARY)
    add_test(NAME cpu.embree COMMAND voxhood-bench --embree 2000 --resolution 32 --repeats 1 --ceiling-mib 0 --backend cpu)
  endif()
endif()

if(TARGET voxhood-bullet)
  add_dependencies(voxhood-tests voxhood-bullet)
  voxhood_test(cpu bullet)
endif()

if(TARGET voxhood-view)
  voxhood_source_group(voxhood-tests gl_tests
    gl/gl_layer_test.cpp
    gl/gl_test.cpp
    gl/glsl_field_test.cpp
    gl/glsl_level_test.cpp
    gl/glsl_light_test.cpp
    gl/glsl_test.cpp
    gl/shared_field_test.cpp
    programs/viewer_test.cpp)
  target_link_libraries(voxhood-tests PRIVATE voxhood_common_gl PkgConfig::STB)
  add_dependencies(voxhood-tests voxhood-view)
  # Mesa keeps memory until the process ends.
  set(no_leak_check ASAN_OPTIONS=detect_leaks=0)
  foreach(backend cpu cuda)
    voxhood_test(${backend} gl ${no_leak_check})
    voxhood_test(${backend} viewer ${no_leak_check})
  endforeach()
  add_test(NAME cpu.window COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/programs/window_test.py $<TARGET_FILE:voxhood-view>)
  set_tests_properties(cpu.window PROPERTIES ENVIRONMENT ${no_leak_check} SKIP_RETURN_CODE 77 RUN_SERIAL ON)
endif()

include(vulkan/vulkan_tests.cmake)
include(io/independent_readers.cmake)
include(io/compressors.cmake)

add_test(NAME cpu.docs COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/project/docs_test.py)
add_test(NAME cpu.layout COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/project/layout_test.py)
add_test(NAME cpu.choose_cuda COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/project/choose_cuda_test.py)
add_test(NAME cpu.windows_headers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/project/windows_headers_test.py)
set_tests_properties(cpu.windows_headers PROPERTIES SKIP_RETURN_CODE 77)

if(TARGET voxhood-frame_graph)
  add_test(NAME cuda.frame_graph COMMAND voxhood-frame_graph)
  set_tests_properties(cuda.frame_graph PROPERTIES SKIP_RETURN_CODE 77)
endif()

add_subdirectory(package)
