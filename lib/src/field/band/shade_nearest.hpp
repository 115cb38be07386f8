// Turns the number of each voxel's nearest triangle into its channels.
#pragma once

#include <cstdint>

#include "field/band/band_job.hpp"
#include "field/voxel_channels.hpp"

namespace voxhood::detail {

/// The corners' weights at the triangle's nearest point to a voxel's centre.
VOXHOOD_HD inline Floats weights_nearest_to(const Triangle& triangle, Int3 voxel) {
  const Ints center = Ints::of(voxel) * kUnitsPerVoxel + Ints::all(kUnitsPerVoxel / 2);
  const auto between = [](const Ints& from, const Ints& to) {
    return Floats::of(to - from) * (1.0F / kUnitsPerVoxel);
  };
  const auto corner = [&](int number) {
    return Ints::of(triangle.position(static_cast<std::uint32_t>(number % 3)));
  };
  const Floats normal = cross(between(corner(0), corner(1)), between(corner(0), corner(2))).unit();
  const Floats areas = Floats::from([&](int own) {
    return dot(cross(between(corner(own + 1), corner(own + 2)), between(corner(own + 1), center)), normal);
  });
  if (areas.x > 0 && areas.y > 0 && areas.z > 0) return areas * (1 / areas.manhattan_length());

  Floats weights{};
  float nearest = HUGE_VALF;
  VOXHOOD_UNROLL
  for (int from = 0; from < 3; ++from) {
    const Floats edge = between(corner(from), corner(from + 1));
    const Floats away = between(corner(from), center);
    const float share = smaller(larger(dot(away, edge) / larger(dot(edge, edge), 1e-9F), 0.0F), 1.0F);
    const float squared = dot(away - edge * share, away - edge * share);
    if (squared >= nearest) continue;
    nearest = squared;
    weights = Floats::of(unit_along(from)) * (1 - share) + Floats::of(unit_along((from + 1) % 3)) * share;
  }
  return weights;
}

VOXHOOD_HD inline Color color_nearest_to(const Triangle& triangle, const Color (&colors)[3], Int3 voxel) {
  const Floats weights = weights_nearest_to(triangle, voxel);
  const auto blend = [&](std::uint8_t Color::* part) {
    const Floats parts = Floats::from([&](int own) { return static_cast<float>(colors[own].*part); });
    return static_cast<std::uint8_t>(std::floor(dot(weights, parts) + 0.5F));
  };
  return {blend(&Color::red), blend(&Color::green), blend(&Color::blue), blend(&Color::alpha)};
}

/// One step for each index.
struct ShadeNearestStep {
  const TableHeader* table;
  BuildJob solid;
  const std::uint32_t* bids;  ///< They lie in one of the channels.
  ChannelArrays channels;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return table->indexed_voxels; }

  VOXHOOD_HD void operator()(std::size_t index) const {
    const auto own = static_cast<std::uint32_t>(index);
    const std::uint32_t number = NearestJob::number_in(bids[own]);
    (number != kNoId ? channels_of({number, 0}, own) : VoxelChannels{}).put(channels, own);
  }

 private:
  /// A cap takes after the triangle at whose edge it starts.
  [[nodiscard]] VOXHOOD_HD VoxelChannels channels_of(FootprintOrigin origin, std::uint32_t index) const {
    const bool is_cap = solid.is_cap(origin);
    const std::uint32_t edge = solid.edge_of_cap(origin);
    VoxelChannels found;
    solid.triangles.visit(
        is_cap ? edge / 3 : origin.number, [&](const MeshSnapper& mesh, TrianglePlace place) {
          found = {place.id, place.triangle};
          if (channels.colors == nullptr) return;
          Color colors[3];
          mesh.read_colors(place.triangle, colors);
          Triangle triangle{};
          mesh.snap(place.triangle, triangle);
          found.color = is_cap ? colors[edge % 3]
                               : color_nearest_to(triangle, colors, BrickTable(table).voxel_with(index));
        });
    return found;
  }
};

}  // namespace voxhood::detail
