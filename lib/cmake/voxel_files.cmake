# The formats of voxels and fields, and all writers.
find_package(ZLIB REQUIRED)
list(APPEND io_libraries ZLIB::ZLIB)

voxhood_source_group(voxhood_part_io voxel_files
  src/io/binvox.cpp
  src/io/csv.cpp
  src/io/face_files.cpp
  src/io/faces.cpp
  src/io/replace_file.cpp
  src/io/vox/document.cpp
  src/io/vox/read.cpp
  src/io/vox/write.cpp
  src/io/vxh/read.cpp
  src/io/vxh/read_field.cpp
  src/io/vxh/version_1.cpp
  src/io/vxh/version_2.cpp
  src/io/vxh/write.cpp
  src/io/write.cpp)
