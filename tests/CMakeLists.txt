set(VOXHOOD_TEST_MESHES ${PROJECT_SOURCE_DIR}/../shared/meshes CACHE PATH
    "A folder of OBJ meshes for the tests on real meshes, which are skipped without it")

find_package(Catch2 REQUIRED)
find_package(glm REQUIRED)
find_package(ZLIB REQUIRED)

add_library(voxhood_shapes STATIC support/shapes.cpp)
target_include_directories(voxhood_shapes PUBLIC .)
target_link_libraries(voxhood_shapes PUBLIC voxhood::io)
voxhood_warn(voxhood_shapes)

add_subdirectory(bench)
add_subdirectory(fuzz)

add_executable(voxhood-tests
  attribute_test.cpp
  baselines_test.cpp
  cli_test.cpp
  contact_test.cpp
  edit_test.cpp
  exactness_test.cpp
  gltf_test.cpp
  grid_pair_test.cpp
  hole_test.cpp
  listing_test.cpp
  memory_test.cpp
  neighbor_test.cpp
  obj_test.cpp
  operation_test.cpp
  ply_test.cpp
  point_test.cpp
  query_test.cpp
  ray_test.cpp
  real_mesh_test.cpp
  scene_test.cpp
  shape_test.cpp
  solid_test.cpp
  status_test.cpp
  stl_test.cpp
  support/distances.cpp
  support/main.cpp
  support/reference.cpp
  table_test.cpp
  thin_test.cpp
  voxel_file_test.cpp
  voxelize_test.cpp
  vxh_test.cpp)
voxhood_portable_sources(voxhood-tests map_test.cpp map_types_test.cpp)
target_compile_definitions(voxhood-tests PRIVATE VOXHOOD_CATCH_VERSION=${Catch2_VERSION_MAJOR}
  VOXHOOD_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
target_include_directories(voxhood-tests PRIVATE ${PROJECT_SOURCE_DIR}/lib/src)
target_link_libraries(voxhood-tests PRIVATE
  voxhood_shapes Catch2::Catch2 glm::glm nlohmann_json::nlohmann_json voxhood::baselines voxhood::map ZLIB::ZLIB)
add_dependencies(voxhood-tests voxhood-bench voxhood-cli voxhood-demo voxhood-spheres)
voxhood_warn(voxhood-tests)

function(voxhood_test backend subject)
  add_test(NAME ${backend}.${subject} COMMAND voxhood-tests "[${subject}]" --warn NoAssertions)
  set(environment VOXHOOD_TEST_BACKEND=${backend} ${ARGN})
  set_tests_properties(${backend}.${subject} PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77)
endfunction()

foreach(backend cpu cuda)
  foreach(subject attributes baselines cli collision edit exactness io map memory modes points query scene status table voxelize)
    voxhood_test(${backend} ${subject})
  endforeach()
  voxhood_test(${backend} meshes VOXHOOD_TEST_MESHES=${VOXHOOD_TEST_MESHES})
endforeach()

voxhood_test(cuda cuda)
if(VOXHOOD_WITH_CUDA)
  target_sources(voxhood-tests PRIVATE cuda_edit_test.cu cuda_scene_test.cu cuda_test.cu)
endif()

if(TARGET voxhood-view)
  target_sources(voxhood-tests PRIVATE gl_test.cpp glsl_test.cpp viewer_test.cpp)
  target_link_libraries(voxhood-tests PRIVATE voxhood_view_gpu PkgConfig::STB)
  add_dependencies(voxhood-tests voxhood-view)
  # Mesa keeps memory until the process ends.
  set(no_leak_check ASAN_OPTIONS=detect_leaks=0)
  foreach(backend cpu cuda)
    voxhood_test(${backend} gl ${no_leak_check})
    voxhood_test(${backend} viewer ${no_leak_check})
  endforeach()
  add_test(NAME cpu.window COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/window_test.py $<TARGET_FILE:voxhood-view>)
  set_tests_properties(cpu.window PROPERTIES ENVIRONMENT ${no_leak_check} SKIP_RETURN_CODE 77 RUN_SERIAL ON)
endif()

add_test(NAME cpu.trimesh COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/trimesh_test.py $<TARGET_FILE:voxhood-cli>)
set_tests_properties(cpu.trimesh PROPERTIES SKIP_RETURN_CODE 77)

add_test(NAME cpu.docs COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/docs_test.py)

set(package_test ${CMAKE_CURRENT_SOURCE_DIR}/package_test.py)
set(toolkit -DVOXHOOD_CUDA=${VOXHOOD_WITH_CUDA})
if(VOXHOOD_WITH_CUDA)
  list(APPEND toolkit -DCMAKE_CUDA_COMPILER=${CMAKE_CUDA_COMPILER} -DCMAKE_CUDA_ARCHITECTURES=75)
endif()
add_test(NAME cpu.fetched COMMAND ${package_test} fetched -- ${toolkit})
set_tests_properties(cpu.fetched PROPERTIES RUN_SERIAL ON TIMEOUT 3600)
if(VOXHOOD_INSTALL)
  add_test(NAME cpu.installed COMMAND ${package_test} installed ${PROJECT_BINARY_DIR} ${VOXHOOD_STARTERS}
    -- ${toolkit} "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS}")
  set_tests_properties(cpu.installed PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0 RUN_SERIAL ON)
endif()
if(TARGET voxhood-frame_graph)
  add_test(NAME cuda.frame_graph COMMAND voxhood-frame_graph)
  set_tests_properties(cuda.frame_graph PROPERTIES SKIP_RETURN_CODE 77)
endif()

# Never built: it gives the lint the consumer's compile commands.
add_library(voxhood_consumer_sources OBJECT EXCLUDE_FROM_ALL consumer/main.cpp consumer/map_only.cpp consumer/plugin.cpp)
target_link_libraries(voxhood_consumer_sources PRIVATE voxhood::voxhood)
