# The readers of OBJ and the other plain mesh and point formats.
find_package(tinyobjloader REQUIRED)
# The float build of tinyobjloader rounds survey coordinates by whole voxels.
list(APPEND io_libraries tinyobjloader::tinyobjloader_double)

voxhood_source_group(voxhood_part_io mesh_files
  src/io/bytes.cpp
  src/io/encoding.cpp
  src/io/mesh.cpp
  src/io/obj.cpp
  src/io/obj_text.cpp
  src/io/ply.cpp
  src/io/ply_header.cpp
  src/io/read.cpp
  src/io/stl.cpp
  src/io/text.cpp
  src/io/triangulate.cpp)
