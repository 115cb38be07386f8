#pragma once

#include <cstdint>

#include "layers/channels.hpp"

namespace voxhood::detail {

/// A field's channels. Those that it does not keep are null, as are a grid's velocities.
struct FieldArrays : ChannelArrays {
  Float3* velocities = nullptr;

  [[nodiscard]] bool has_any() const {
    return instance_ids != nullptr || triangle_ids != nullptr || colors != nullptr || velocities != nullptr;
  }
};

/// The channels of one voxel.
struct VoxelChannels {
  std::uint32_t instance_id = kNoId;
  std::uint32_t triangle_id = kNoId;
  Color color{};
  Float3 velocity{};

  VOXHOOD_HD static VoxelChannels at(const FieldArrays& arrays, std::uint32_t index) {
    VoxelChannels found;
    if (index == kNoIndex) return found;
    if (arrays.instance_ids != nullptr) found.instance_id = arrays.instance_ids[index];
    if (arrays.triangle_ids != nullptr) found.triangle_id = arrays.triangle_ids[index];
    if (arrays.colors != nullptr) found.color = arrays.colors[index];
    if (arrays.velocities != nullptr) found.velocity = arrays.velocities[index];
    return found;
  }

  [[nodiscard]] VOXHOOD_HD bool is_blank() const {
    return instance_id == kNoId && triangle_id == kNoId &&
           (color.red | color.green | color.blue | color.alpha) == 0;
  }

  VOXHOOD_HD void put(const FieldArrays& arrays, std::uint32_t index) const {
    if (arrays.instance_ids != nullptr) arrays.instance_ids[index] = instance_id;
    if (arrays.triangle_ids != nullptr) arrays.triangle_ids[index] = triangle_id;
    if (arrays.colors != nullptr) arrays.colors[index] = color;
    if (arrays.velocities != nullptr) arrays.velocities[index] = velocity;
  }
};

}  // namespace voxhood::detail
