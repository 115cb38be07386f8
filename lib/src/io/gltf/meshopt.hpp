// EXT_meshopt_compression and KHR_meshopt_compression.
#pragma once

#include <string>
#include <string_view>

#include "io/gltf/schema.hpp"

namespace voxhood::detail::gltf {

/// The bytes of a buffer view, from those that its checked extension object describes.
std::string decode_meshopt(std::string_view compressed, const Json& extension);

}  // namespace voxhood::detail::gltf
