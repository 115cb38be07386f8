# The readers of OBJ and the other plain mesh and point formats.
# Upstream's and vcpkg's packages have this target only if they were built for doubles.
find_package(tinyobjloader QUIET)
if(TARGET tinyobjloader::tinyobjloader_double)
  list(APPEND io_libraries tinyobjloader::tinyobjloader_double)
  list(APPEND io_packages tinyobjloader)
else()
  voxhood_compile_header(voxhood_part_io tinyobj tiny_obj_loader.h TINYOBJLOADER_IMPLEMENTATION)
  target_compile_definitions(voxhood_part_io PRIVATE TINYOBJLOADER_USE_DOUBLE)
endif()

# These two are all in headers, and their targets' names differ from one version to the next.
find_path(FAST_FLOAT_HEADERS fast_float/fast_float.h REQUIRED)
find_path(UTFCPP_HEADERS utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
target_include_directories(voxhood_part_io SYSTEM PRIVATE ${FAST_FLOAT_HEADERS} ${UTFCPP_HEADERS})

# It is linked by path, so that a program that uses the installed package need not find it.
find_path(LZF_HEADERS lzf.h PATH_SUFFIXES liblzf)
find_library(LZF_LIBRARY lzf)
if(LZF_HEADERS AND LZF_LIBRARY)
  list(APPEND io_libraries ${LZF_LIBRARY})
  set_source_files_properties(src/io/lzf.cpp PROPERTIES
    COMPILE_DEFINITIONS VOXHOOD_WITH_LZF INCLUDE_DIRECTORIES ${LZF_HEADERS})
else()
  message(STATUS "voxhood: liblzf was not found, so compressed PCD files cannot be read")
endif()
target_sources(voxhood_part_io PRIVATE src/io/lzf.cpp)

voxhood_source_group(voxhood_part_io mesh_files
  src/io/encoding.cpp
  src/io/file_finder.cpp
  src/io/file_material.cpp
  src/io/foreign_formats.cpp
  src/io/mesh.cpp
  src/io/mtl.cpp
  src/io/obj.cpp
  src/io/obj_text.cpp
  src/io/off.cpp
  src/io/path_names.cpp
  src/io/pcd.cpp
  src/io/pcd_header.cpp
  src/io/ply.cpp
  src/io/ply_header.cpp
  src/io/ply_textures.cpp
  src/io/polygons.cpp
  src/io/read.cpp
  src/io/stl.cpp
  src/io/text.cpp
  src/io/triangulate.cpp
  src/io/xyz.cpp
  src/io/xyz_colors.cpp
  src/io/xyz_table.cpp)
