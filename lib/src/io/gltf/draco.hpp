// KHR_draco_mesh_compression.
#pragma once

#include "io/gltf/document.hpp"

namespace voxhood::detail::gltf {

/// If the primitive is compressed, gives it new accessors that hold its decoded indices and attributes.
void decode_draco(Document& document, int mesh, int primitive);

}  // namespace voxhood::detail::gltf
