# The readers of glTF and of images.
# Only Debian's package is a plain library: upstream's brings its own stb, and vcpkg's is just the header.
find_package(TinyGLTF QUIET)
if(TARGET TinyGLTF::TinyGLTF)
  list(APPEND io_libraries TinyGLTF::TinyGLTF)
  list(APPEND io_packages TinyGLTF)
else()
  voxhood_compile_header(voxhood_part_io tinygltf tiny_gltf.h TINYGLTF_IMPLEMENTATION fstream nlohmann/json.hpp)
  target_compile_definitions(voxhood_part_io PRIVATE
    TINYGLTF_NO_FS TINYGLTF_NO_INCLUDE_JSON TINYGLTF_NO_STB_IMAGE TINYGLTF_NO_STB_IMAGE_WRITE
    TINYGLTF_NO_INCLUDE_STB_IMAGE TINYGLTF_NO_INCLUDE_STB_IMAGE_WRITE)
endif()

voxhood_source_group(voxhood_part_io gltf
  src/io/gltf/accessors.cpp
  src/io/gltf/appearance.cpp
  src/io/gltf/document.cpp
  src/io/gltf/draco.cpp
  src/io/gltf/materials.cpp
  src/io/gltf/meshopt.cpp
  src/io/gltf/nodes.cpp
  src/io/gltf/rig.cpp
  src/io/gltf/scene.cpp
  src/io/gltf/schema.cpp
  src/io/gltf/shape.cpp
  src/io/gltf/track.cpp
  src/io/gltf/uri.cpp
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

# An optional decoder is linked by its path, so that the installed package needs no find_package for it.
function(voxhood_gltf_decoder name header library)
  find_path(${name}_HEADERS ${header})
  find_library(${name}_LIBRARY ${library})
  if(${name}_HEADERS AND ${name}_LIBRARY)
    target_include_directories(voxhood_part_io SYSTEM PRIVATE ${${name}_HEADERS})
    set_property(SOURCE ${CMAKE_CURRENT_BINARY_DIR}/groups/gltf.cpp APPEND PROPERTY COMPILE_DEFINITIONS VOXHOOD_WITH_${name})
    set(io_libraries ${io_libraries} ${${name}_LIBRARY} PARENT_SCOPE)
  else()
    message(STATUS "voxhood: ${library} was not found, so glTF files that it compressed cannot be read")
  endif()
endfunction()
option(VOXHOOD_DRACO "Read glTF files that Draco compressed, if it is installed" ON)
if(VOXHOOD_DRACO)
  voxhood_gltf_decoder(DRACO draco/compression/decode.h draco)
endif()
voxhood_gltf_decoder(MESHOPT meshoptimizer.h meshoptimizer)
