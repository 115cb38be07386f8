option(VOXHOOD_FCL "Time FCL beside the CPU back end if it is installed" ON)

# This source is in no group, since it holds the macros of <windows.h>.
add_executable(voxhood-bench resident_memory.cpp)
voxhood_source_group(voxhood-bench bench
  builds.cpp
  ceilings.cpp
  collisions.cpp
  cpu_machine.cpp
  edits.cpp
  field_contacts.cpp
  field_queries.cpp
  fields.cpp
  hard_input.cpp
  main.cpp
  pieces.cpp
  point_clouds.cpp
  precision.cpp
  query_sets.cpp
  race_voxel_lookups.cpp
  rays.cpp
  report.cpp
  scaling.cpp
  soak.cpp soak_tracks.cpp
  subject.cpp
  subject_run.cpp
  timed_index.cpp
  triangle_checks.cpp
  triangle_geometry.cpp
  triangle_inputs.cpp
  triangles.cpp)
set(kernels count_candidates.cpp neighbors.cpp race_hard_input.cpp race_sweep.cpp race_tables.cpp race_update.cpp)
target_compile_definitions(voxhood-bench PRIVATE VOXHOOD_ASSETS="${PROJECT_SOURCE_DIR}/assets")
target_link_libraries(voxhood-bench PRIVATE
  voxhood_shapes glm::glm nlohmann_json::nlohmann_json voxhood::baselines voxhood::map)
voxhood_warn(voxhood-bench)

if(VOXHOOD_WITH_CUDA)
  list(APPEND kernels cuda_machine.cu sorted_grid_peer.cu)
  target_compile_definitions(voxhood-bench PRIVATE VOXHOOD_WITH_CUDA)
  find_path(CUCO_INCLUDE_DIR cuco/static_map.cuh DOC "Where cuCollections is installed")
  if(CUCO_INCLUDE_DIR)
    target_include_directories(voxhood-bench SYSTEM PRIVATE ${CUCO_INCLUDE_DIR})
    target_sources(voxhood-bench PRIVATE cuco_peer.cu)
    set_source_files_properties(cuco_peer.cu PROPERTIES
      COMPILE_DEFINITIONS VOXHOOD_WITH_CUCO COMPILE_OPTIONS "--extended-lambda;--expt-relaxed-constexpr")
  else()
    list(APPEND kernels cuco_peer.cu)
  endif()
endif()
voxhood_source_group(voxhood-bench bench_kernels PORTABLE ${kernels})

include(${PROJECT_SOURCE_DIR}/cmake/openvdb.cmake)
if(VOXHOOD_WITH_OPENVDB)
  target_sources(voxhood-bench PRIVATE openvdb_peer.cpp)
  target_compile_definitions(voxhood-bench PRIVATE VOXHOOD_WITH_OPENVDB)
  target_include_directories(voxhood-bench SYSTEM PRIVATE ${OPENVDB_INCLUDE_DIR})
  target_link_libraries(voxhood-bench PRIVATE ${openvdb_libraries})
endif()

if(VOXHOOD_FCL)
  find_package(fcl QUIET)
  if(fcl_FOUND)
    target_sources(voxhood-bench PRIVATE fcl_peer.cpp)
    target_compile_definitions(voxhood-bench PRIVATE VOXHOOD_WITH_FCL)
    target_link_libraries(voxhood-bench PRIVATE fcl OpenMP::OpenMP_CXX)
  endif()
endif()

option(VOXHOOD_EMBREE "Time Embree beside the CPU back end if it is installed" ON)
if(VOXHOOD_EMBREE AND NOT CMAKE_CROSSCOMPILING)
  find_path(EMBREE_HEADERS NAMES embree4/rtcore.h embree3/rtcore.h)
  find_library(EMBREE_LIBRARY NAMES embree4 embree3)
  if(EMBREE_HEADERS AND EMBREE_LIBRARY)
    target_sources(voxhood-bench PRIVATE embree_peer.cpp)
    target_compile_definitions(voxhood-bench PRIVATE VOXHOOD_WITH_EMBREE)
    target_include_directories(voxhood-bench SYSTEM PRIVATE ${EMBREE_HEADERS})
    target_link_libraries(voxhood-bench PRIVATE ${EMBREE_LIBRARY})
  endif()
endif()
