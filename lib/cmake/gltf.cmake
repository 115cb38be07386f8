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
