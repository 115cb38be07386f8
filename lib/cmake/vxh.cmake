# .vxh needs no other library, so that the Python package can hold it without voxhood::io. Whoever links this part
# defines vxh::checksum_of.
voxhood_library(voxhood_part_vxh OBJECT)
voxhood_source_group(voxhood_part_vxh vxh
  src/io/bytes.cpp
  src/io/replace_file.cpp
  src/io/vxh/read.cpp
  src/io/vxh/read_field.cpp
  src/io/vxh/version_1.cpp
  src/io/vxh/version_2.cpp
  src/io/vxh/write.cpp)
target_link_libraries(voxhood_part_vxh PUBLIC voxhood::map)
