#pragma once

#include <cmath>
#include <cstdint>

#include "field/neighborhood.hpp"
#include "field/voxel_channels.hpp"

namespace voxhood::detail {

/// Gives each voxel of a result the channels of the source's voxel that lies down its gradient. One step for
/// each index.
struct TraceChannelsStep {
  const TableHeader* header;
  const Steps* distances;
  FieldArrays channels;
  float steps_per_voxel;
  const TableHeader* source;
  FieldArrays source_channels;
  float source_distance;  ///< The result's distance at which the source's voxels lie, in voxels.
  bool is_from_grid;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return header->indexed_voxels; }

  VOXHOOD_HD void operator()(std::size_t index) const {
    const auto own = static_cast<std::uint32_t>(index);
    VoxelChannels::at(source_channels, is_in_band(distances[own]) ? index_in_source(own) : kNoIndex)
        .put(channels, own);
  }

 private:
  [[nodiscard]] VOXHOOD_HD std::uint32_t index_in_source(std::uint32_t own) const {
    const BlockTable table(header, distances);
    const Ints voxel = Ints::of(table.bricks().voxel_with(own));
    const std::int32_t here = distances[own];
    // Differences towards the surface are not clamped, and do not cancel on a ridge.
    const Floats gradient = Floats::from([&](int axis) {
      const std::int32_t below = table.steps_at(voxel - unit_along(axis));
      const std::int32_t above = table.steps_at(voxel + unit_along(axis));
      return static_cast<float>((below < above) == (here >= 0) ? here - below : above - here);
    });
    const Floats way = gradient.unit() * (source_distance - static_cast<float>(here) / steps_per_voxel);
    const Ints landing =
        Ints::from([&](int axis) { return static_cast<std::int32_t>(std::floor(way[axis] + 0.5F)); });

    const BrickTable voxels(source);
    // Just under a solid's surface, a voxel may have an index but no channels.
    const auto index_at = [&](const Ints& offset) {
      const std::uint32_t index = voxels.index_of(voxel + offset);
      return is_from_grid && VoxelChannels::at(source_channels, index).is_blank() ? kNoIndex : index;
    };
    std::uint32_t found = index_at(landing);
    if (found != kNoIndex) return found;
    float nearest = HUGE_VALF;
    VOXHOOD_NO_UNROLL
    for (std::uint32_t number = 0; number < Neighborhood::kBricks; ++number) {
      const Ints other = landing + Neighborhood::brick_offset(number);
      const float miss = (Floats::of(other) - way).length();
      const std::uint32_t index = miss < nearest ? index_at(other) : kNoIndex;
      if (index == kNoIndex) continue;
      found = index;
      nearest = miss;
    }
    return found;
  }
};

}  // namespace voxhood::detail
