# The formats of voxels and fields, and all writers.
find_package(ZLIB REQUIRED)
list(APPEND io_libraries ZLIB::ZLIB)
list(APPEND io_packages ZLIB)

voxhood_source_group(voxhood_part_io voxel_files
  src/io/binvox.cpp
  src/io/color_spread.cpp
  src/io/csv.cpp
  src/io/face_files.cpp
  src/io/faces.cpp
  src/io/glb.cpp
  src/io/npy.cpp
  src/io/rectangles.cpp
  src/io/vox/document.cpp
  src/io/vox/palette.cpp
  src/io/vox/read.cpp
  src/io/vox/write.cpp
  src/io/vxh/checksum.cpp)

# This part is apart, so that the demo, which only reads, does not wait for OpenVDB to compile.
voxhood_library(voxhood_part_write OBJECT src/io/write.cpp)
target_link_libraries(voxhood_part_write PUBLIC voxhood::map)

include(${PROJECT_SOURCE_DIR}/cmake/openvdb.cmake)
if(VOXHOOD_WITH_OPENVDB)
  set(vdb_sources src/io/vdb/grids.cpp src/io/vdb/openvdb_file.cpp)
  target_compile_definitions(voxhood_part_write PRIVATE VOXHOOD_WITH_OPENVDB)
  if(VOXHOOD_WITH_NANOVDB)
    list(APPEND vdb_sources src/io/vdb/nanovdb_file.cpp)
    target_compile_definitions(voxhood_part_write PRIVATE VOXHOOD_WITH_NANOVDB)
  endif()
  voxhood_source_group(voxhood_part_write vdb_files ${vdb_sources})
  target_include_directories(voxhood_part_write SYSTEM PRIVATE ${OPENVDB_INCLUDE_DIR})
  target_link_libraries(voxhood_part_write PRIVATE ${openvdb_libraries})
  set(write_libraries ${openvdb_libraries})
endif()
