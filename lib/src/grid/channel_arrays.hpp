#pragma once

#include <cstdint>

#include "voxhood/attributes.hpp"

namespace voxhood::detail {

/// AttributeArrays, for the build that writes them.
struct ChannelArrays {
  Int3* voxels;
  std::uint32_t* instance_ids;
  std::uint32_t* triangle_ids;
  Float3* normals;
  Color* colors;
};

constexpr bool needs_triangles(const Channels& channels) {
  return channels.instance_ids || channels.triangle_ids || channels.normals || channels.colors;
}

}  // namespace voxhood::detail
