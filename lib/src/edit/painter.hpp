#pragma once

#include "edit/sources.hpp"
#include "voxhood/editor.hpp"

namespace voxhood::detail {

/// Writes a grid's channels.
struct Painter {
  static constexpr Paint kNone{kNoId, {}};

  ChannelArrays channels;
  Paint paint = kNone;  ///< For what an origin lacks.

  VOXHOOD_HD void put(std::uint32_t index, Int3 voxel, Origin origin) const {
    const AttributeArrays from = origin.index == kNoIndex ? AttributeArrays{} : *origin.arrays;
    const auto copy = [&](auto* to, const auto* source, auto otherwise) {
      if (to != nullptr) to[index] = source != nullptr ? source[origin.index] : otherwise;
    };
    if (channels.voxels != nullptr) channels.voxels[index] = voxel;
    copy(channels.instance_ids, from.instance_ids, paint.instance_id);
    copy(channels.triangle_ids, from.triangle_ids, kNoId);
    copy(channels.normals, from.normals, Float3{});
    copy(channels.colors, from.colors, paint.color);
  }

  /// Marks an index as no voxel's.
  VOXHOOD_HD void vacate(std::uint32_t index) const {
    Painter{channels, {kNoId, {}}}.put(index, {kCoordinateLimit, kCoordinateLimit, kCoordinateLimit}, {});
  }
};

}  // namespace voxhood::detail
