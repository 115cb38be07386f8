// Turns the number of each voxel's nearest triangle into its channels.
#pragma once

#include <cstdint>

#include "field/band/band_job.hpp"
#include "field/voxel_channels.hpp"
#include "raster/nearest_weights.hpp"
#include "voxelize/color/triangle_colors.hpp"

namespace voxhood::detail {

VOXHOOD_HD inline Color blended(const Color (&colors)[3], const Floats& weights) {
  const auto blend = [&](std::uint8_t Color::* part) {
    const Floats parts = Floats::from([&](int own) { return static_cast<float>(colors[own].*part); });
    return static_cast<std::uint8_t>(std::floor(dot(weights, parts) + 0.5F));
  };
  return {blend(&Color::red), blend(&Color::green), blend(&Color::blue), blend(&Color::alpha)};
}

VOXHOOD_HD inline Float3 blended(const Float3 (&vectors)[3], const Floats& weights) {
  return (Floats::of(vectors[0]) * weights.x + Floats::of(vectors[1]) * weights.y +
          Floats::of(vectors[2]) * weights.z)
      .narrowed();
}

/// One step for each index. Materials take many registers, so a mesh without them has a step of its own.
template <bool kReadsMaterials>
struct ShadeNearestStep {
  const TableHeader* table;
  BuildJob solid;
  VelocitySource velocities;
  AppearanceSource appearance;
  const std::uint32_t* bids;  ///< They may lie in one of the channels.
  FieldArrays channels;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return table->indexed_voxels; }

  VOXHOOD_HD void operator()(std::size_t index) const {
    const auto own = static_cast<std::uint32_t>(index);
    const std::uint32_t number = NearestJob::number_in(bids[own]);
    (number != kNoId ? channels_of({number, 0}, own) : VoxelChannels{}).put(channels, own);
  }

 private:
  /// A cap takes after the edge at which it starts.
  [[nodiscard]] VOXHOOD_HD VoxelChannels channels_of(FootprintOrigin origin, std::uint32_t index) const {
    const bool is_cap = solid.is_cap(origin);
    const std::uint32_t edge = solid.edge_of_cap(origin);
    const std::uint32_t number = is_cap ? edge / 3 : origin.number;
    const int part = is_cap ? static_cast<int>(edge % 3) : kWholeTriangle;
    VoxelChannels found;
    solid.triangles.visit(number, [&](const MeshSnapper& mesh, TrianglePlace place) {
      found = {place.id, place.triangle};
      const StridedArray moving = channels.velocities != nullptr ? velocities.at(place) : StridedArray{};
      if (channels.colors == nullptr && moving.count == 0) return;
      Triangle triangle{};
      mesh.snap(place.triangle, triangle);
      const Int3 voxel = BrickTable(table).voxel_with(index);
      const Floats weights = weights_nearest_to(triangle, part, voxel);
      if constexpr (kReadsMaterials) {
        found.color = srgb_color_of(
            TriangleColors(solid.triangles, appearance, number).nearest_to(voxel, triangle, part));
      } else if (channels.colors != nullptr) {
        Color colors[3];
        mesh.read_colors(place.triangle, colors);
        found.color = blended(colors, weights);
      }
      if (moving.count != 0) {
        Float3 corners[3];
        mesh.read_velocities(moving, place.triangle, corners);
        found.velocity = blended(corners, weights);
      }
    });
    return found;
  }
};

}  // namespace voxhood::detail
