# The readers of glTF and of images.
find_package(TinyGLTF REQUIRED)
list(APPEND io_libraries TinyGLTF::TinyGLTF)

voxhood_source_group(voxhood_part_io gltf
  src/io/gltf/accessors.cpp
  src/io/gltf/document.cpp
  src/io/gltf/nodes.cpp
  src/io/gltf/rig.cpp
  src/io/gltf/scene.cpp
  src/io/gltf/schema.cpp
  src/io/gltf/shape.cpp
  src/io/gltf/track.cpp
  src/io/model.cpp)

# This source is in no group, since it holds stb's code and macros.
target_sources(voxhood_part_io PRIVATE src/io/image.cpp)
find_path(STB_IMAGE_HEADERS stb_image.h PATH_SUFFIXES stb)
if(STB_IMAGE_HEADERS)
  target_include_directories(voxhood_part_io SYSTEM PRIVATE ${STB_IMAGE_HEADERS})
  set_property(SOURCE src/io/image.cpp PROPERTY COMPILE_DEFINITIONS VOXHOOD_WITH_STB)
else()
  message(STATUS "voxhood: stb_image.h was not found, so textures cannot be read")
endif()
