#pragma once

#include <cstdint>

#include "layers/channels.hpp"

namespace voxhood::detail {

/// The channels of one voxel.
struct VoxelChannels {
  std::uint32_t instance_id = kNoId;
  std::uint32_t triangle_id = kNoId;
  Color color{};

  VOXHOOD_HD static VoxelChannels at(const ChannelArrays& arrays, std::uint32_t index) {
    VoxelChannels found;
    if (index == kNoIndex) return found;
    if (arrays.instance_ids != nullptr) found.instance_id = arrays.instance_ids[index];
    if (arrays.triangle_ids != nullptr) found.triangle_id = arrays.triangle_ids[index];
    if (arrays.colors != nullptr) found.color = arrays.colors[index];
    return found;
  }

  VOXHOOD_HD void put(const ChannelArrays& arrays, std::uint32_t index) const {
    if (arrays.instance_ids != nullptr) arrays.instance_ids[index] = instance_id;
    if (arrays.triangle_ids != nullptr) arrays.triangle_ids[index] = triangle_id;
    if (arrays.colors != nullptr) arrays.colors[index] = color;
  }
};

}  // namespace voxhood::detail
